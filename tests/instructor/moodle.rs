//! Moodle's download and worksheet.

use serde_json::json;

use crate::support::archives::zip_of;
use crate::support::*;

const SPANISH: &str = "\u{feff}Identificador,\"Nombre completo\",\"Dirección de correo\",Estado,Calificación,\
    \"Calificación máxima\",\"La calificación puede ser cambiada\",\"Última modificación (entrega)\",\
    \"Última modificación (calificación)\",\"Comentarios de retroalimentación\"\r\n";
const ENGLISH: &str = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,\
    Last modified (submission),Feedback comments\n";

/// Group G0 is due on 8 March, G1 on the 9th, and so on. Each late day costs a tenth.
pub fn room_with_groups() -> Room {
    let room = Room::doubling();
    let due: serde_json::Map<_, _> = (0..4)
        .map(|group| (format!("G{group}"), json!(format!("2027-03-{:02}T09:00", 8 + group))))
        .collect();
    let dates = json!({"timezone": "Europe/Madrid", "due": due, "late": {"percent_per_day": 10}});
    room.write("course/DATES.json", dates.to_string());
    room
}

/// In the classes of 200, everyone hands in on 9 March at noon. Student 4 has an extension, 5 loses
/// a point and a half, 6 sends a damaged archive, and each tenth sends nothing.
pub fn expected_of_100(student: usize) -> Option<usize> {
    let earned = if student.is_multiple_of(7) { 50 } else { 100 };
    let late_days = if student == 4 { 0 } else { 2usize.saturating_sub(student % 4) };
    let score = earned * (10 - late_days) / 10 - if student == 5 { 15 } else { 0 };
    (student != 6 && !student.is_multiple_of(10)).then_some(score)
}

pub fn upload_of(student: usize) -> Option<(&'static str, Vec<u8>)> {
    let program = if student.is_multiple_of(7) { WRONG_PY } else { RIGHT_PY };
    match student {
        6 => Some(("práctica.zip", b"PK".into())),
        _ if student.is_multiple_of(10) => None,
        _ if student.is_multiple_of(3) => {
            Some(("práctica.zip", zip_of(&[("p1/double.py", program)])))
        }
        _ => Some(("double.py", program.into())),
    }
}

/// The `group`, `due`, `adjust` and `note` of the instructor's list.
pub fn own_cells(student: usize) -> String {
    let exception = match student {
        4 => "2027-03-20;;",
        5 => ";-1,5;Uses <eval>",
        _ => ";;",
    };
    format!("G{};{exception}", student % 4)
}

#[test]
fn a_class_of_200_goes_from_the_zip_back_to_its_spanish_worksheet() {
    let room = room_with_groups();
    let row = |student: usize, grade: &str, feedback: &str| {
        let (status, sent) = match student.is_multiple_of(10) {
            true => ("Sin entrega", "-"),
            false => ("Enviado para calificar", "\"martes, 9 de marzo de 2027, 12:00\""),
        };
        format!(
            "Participante{},\"Ana Muñoz\",s{student}@example.edu,\"{status}\",{grade},\"100,00\",Sí,{sent},-,{feedback}\r\n",
            1000 + student
        )
    };
    let (mut sheet, mut list, mut uploads) =
        (SPANISH.to_owned(), "email;group;due;adjust;note\n".to_owned(), Vec::new());
    for student in 1..=200 {
        sheet += &row(student, "", "");
        list += &format!("S{student}@example.edu;{}\n", own_cells(student));
        let folder = format!("Ana Mun\u{303}oz_{}_assignsubmission_file", 1000 + student);
        uploads.extend(upload_of(student).map(|(name, bytes)| (format!("{folder}/{name}"), bytes)));
    }
    room.write("moodle.zip", zip_of(&uploads)).write("hoja.csv", sheet).write("list.csv", list);
    let run =
        room.run("grade moodle.zip --course course --out out --roster list.csv --roster hoja.csv");
    run.assert_says("179 graded, 20 missing, 1 not graded").assert_not_graded("1006", "is damaged");

    let export = room.run("export moodle out --template hoja.csv --output upload.csv");
    export
        .assert_remarks("Filled in 179 grades, and left 21 rows without one.\nWrote 179 comments.");
    let upload = room.read("upload.csv");
    assert!(upload.starts_with("\u{feff}Identificador,") && upload.ends_with("\r\n"));
    let rows = csv_rows(&upload);
    let grades: Vec<_> = rows[1..].iter().map(|row| (row[0].clone(), row[4].clone())).collect();
    let expected = (1..=200).filter_map(|student| {
        Some((
            format!("Participante{}", 1000 + student),
            format!("{},00", expected_of_100(student)?),
        ))
    });
    assert_eq!(grades, expected.collect::<Vec<_>>());
    insta::assert_snapshot!(upload.lines().skip(5).take(2).collect::<Vec<_>>().join("\n"));
}

#[test]
fn every_layout_is_read_unzipped_too() {
    let room = Room::doubling();
    room.write("class/Ana López_1_assignsubmission_file/sub/main.c", RIGHT_C)
        .write("class/Ana López_2_assignsubmission_file_/main.py", RIGHT_PY)
        .write("class/李 雷_3_assignsubmission_file_main.py", "import helper")
        .write("class/李 雷_3_assignsubmission_file_helper.py", RIGHT_PY)
        .write("class/Sly_4_assignsubmission_file_x_1_assignsubmission_file_main.py", WRONG_PY)
        .write("class/Typist_5_assignsubmission_onlinetext/onlinetext.html", RIGHT_PY);
    let run = room.grade("");
    run.assert_scores(&[("1", 10.0), ("2", 10.0), ("3", 10.0), ("4", 5.0)]);
    run.assert_says("3 李 雷 10.00").assert_not_graded("5", "typed into the LMS");
}

#[test]
fn a_download_left_inside_a_class_folder_is_nobodys_work() {
    let room = Room::doubling();
    let files =
        ["A_1", "B_2"].map(|who| (format!("{who}_assignsubmission_file/double.py"), RIGHT_PY));
    room.write("class/download.zip", zip_of(&files))
        .grade("")
        .assert_not_graded("download", "grade that download separately");
}

#[test]
fn a_teams_work_counts_for_its_members_and_not_for_whoever_has_its_number() {
    let room = Room::doubling();
    let rows = [(45, "Blue"), (46, "Red_1"), (47, "Red_1"), (48, "Default group")].map(
        |(number, team)| format!("Participant {number},S,s{number}@x.edu,,{team},,10.00,-,\n"),
    );
    room.write("class/roster.csv", ENGLISH.to_owned() + &rows.concat())
        .write("class/Red 1_45_assignsubmission_file/double.py", RIGHT_PY)
        .write("class/Gone_46_assignsubmission_file/double.py", WRONG_PY)
        .write("class/Default group_assignsubmission_file/double.py", WRONG_PY);
    let run = room.grade("");
    run.assert_scores(&[("46", 10.0), ("47", 10.0), ("48", 5.0), ("Gone 46", 5.0)]);
    assert_eq!(run.student("45")["status"], "missing");
    let report = room.read("out/report.html");
    assert!(
        report.contains("Identical submissions <span class=\"dim\">1<"),
        "a team is not listed"
    );
}

#[test]
fn english_and_french_sheets_give_times_and_extensions() {
    let french = "Identifiant;Nom complet;Statut;Note;Note maximale;Dernière modification (travail remis);Feedback par commentaires\n\
        Participant1;Zoé;Remis pour évaluation;;20,00;mercredi 10 mars 2027, 08:00\n\
        Participant2;Léo;Remis - Prorogation accordée jusqu'à: jeudi 11 mars 2027, 09:00;;20,00;mercredi 10 mars 2027, 08:00\n";
    let english = format!(
        "{ENGLISH}Participant 1,Zoe,,Submitted for grading,,,20.00,\"Wednesday, 10 March 2027, 8:00 AM\",\"old,\n\"\"a\"\",b,c,d,e,f,g,h,i\"\n\
         Participant 2,Leo,,\"Submitted for grading - Extension granted until: Thursday, 11 March 2027, 9:00 AM\",,3.00,20.00,\"Wednesday, 10 March 2027, 8:00 AM\",\n"
    );
    for (sheet, grades) in [
        (french, [";16,00;20,00;", ";20,00;20,00;"]),
        (&english, [",16.00,20.00,", ",20.00,20.00,"]),
    ] {
        let room = room_with_groups();
        room.write("sheet.csv", sheet).write("own.csv", "student,group\n1,G0\n2,G0\n");
        room.write("class/Z_1_assignsubmission_file_a.py", RIGHT_PY)
            .write("class/L_2_assignsubmission_file_a.py", RIGHT_PY);
        room.grade("--roster sheet.csv --roster own.csv").assert_scores(&[("1", 8.0), ("2", 10.0)]);
        let upload = room.run("export moodle out --template sheet.csv --replace").stdout;
        assert_eq!(upload.lines().count(), 3, "{upload}");
        for (line, grade) in upload.lines().skip(1).zip(grades) {
            assert!(line.contains(grade), "{line}");
        }
    }
}

#[test]
fn another_scale_is_rounded_once_and_zeros_are_given_only_when_asked() {
    let room = Room::doubling();
    room.case("small/3", "5\n", "10\n").write("class/S_1_assignsubmission_file_a.py", WRONG_PY);
    room.write("class/C_3_assignsubmission_file_a.rar", "Rar!")
        .write("class/D_4_assignsubmission_file_a.py", RIGHT_PY);
    let rows = [1, 2, 3].map(|number| format!("Participant {number},S,,,,,\"1,000.00\",-,\n"));
    room.write("sheet.csv", ENGLISH.to_owned() + &rows.concat()).grade("--roster sheet.csv");
    for (flag, expected) in [("", &["333.33"][..]), ("--zeros", &["333.33", "0.00"])] {
        let run = room.run(&format!("export moodle out --template sheet.csv {flag}"));
        let grades: Vec<_> =
            run.stdout.lines().skip(1).map(|line| line.split(',').nth(5).unwrap()).collect();
        assert_eq!(grades, expected);
        assert!(
            run.stderr.contains("warning: graded, but not on this sheet: 4 D."),
            "{}",
            run.stderr
        );
    }
    room.write("other.csv", format!("{ENGLISH}Participant 9,S,,,,,10.00,-,\n"));
    room.run("export moodle out --template other.csv").assert_refused("has none of the students");
    room.run("export canvas out --template other.csv").assert_refused("is not a Canvas gradebook");
    room.run("export moodle out").assert_refused("--template FILE");
}

#[test]
fn two_students_never_become_one() {
    let room = Room::doubling();
    let rows = [(1, "a"), (2, "b"), (3, "twins"), (4, "twins")]
        .map(|(number, email)| format!("Participant {number},Sam,{email}@x.edu,,,,10.00,-,\n"));
    room.write("sheet.csv", ENGLISH.to_owned() + &rows.concat());
    let grade = |list: &str| {
        room.write("class/.keep", "")
            .write("list.csv", list)
            .grade("--roster sheet.csv --roster list.csv")
    };
    grade("student,email\n1,b@x.edu\n").assert_refused("could be any of the students 1 and 2");
    grade("email,adjust\ntwins@x.edu,1\n").assert_refused("could be any of the students 3 and 4");
    grade("student,email\n1,c@x.edu\n").assert_refused("the LMS's student 1 has another email");
    grade("student,email\nsam,a@x.edu\nsammy,A@x.edu\n")
        .assert_refused("this student is also on line 2");
    let run = grade("student,email\nsam,a@x.edu\nlost,c@x.edu\n");
    assert_eq!(items(&run.results["submissions"]).count(), 5);
    run.assert_says("lost: is not on the LMS's sheet");
}

#[test]
fn teams_with_names_alike_and_numbers_of_other_people_get_nobodys_grade() {
    let room = Room::doubling();
    let rows = [(45, "Bob", "C++"), (46, "Ana", "C#"), (47, "Eva", "a/b"), (48, "Ian", "ab")]
        .map(|(number, name, team)| format!("Participant {number},{name},,,{team},,10.00,-,\n"));
    room.write("sheet.csv", ENGLISH.to_owned() + &rows.concat());
    room.write("class/C#_45_assignsubmission_file_a.py", RIGHT_PY)
        .write("class/ab_9_assignsubmission_file_a.py", RIGHT_PY);
    let run = room.grade("--roster sheet.csv");
    assert_eq!(["45", "46", "47", "48"].map(|id| run.score(id)), [None, Some(10.0), None, None]);
    room.grade("");
    room.run("export moodle out --template sheet.csv")
        .assert_refused("may or may not be the student 45 C#");
}

#[test]
fn what_the_sheet_already_says_is_not_lost() {
    let room = Room::doubling();
    room.write("course/DATES.json", r#"{"due": "2027-03-09", "late": {"percent_per_day": 10}}"#);
    let rows = "Participant 1,Ana,,\"Enviado - Plazo ampliado hasta: lunes, 15 de marzo de 2027, 09:00\",,4.00,10.00,2027-03-13 10:00,Well done\n\
        Participant 2,Bob,,Submitted for grading,,7.00,10.00,2027-03-01 10:00,\n\
        Participant 3,Eva,,No submission,,8.00,10.00,-,By email\n";
    room.write("sheet.csv", ENGLISH.to_owned() + rows)
        .write("class/Ana_1_assignsubmission_file_a.py", RIGHT_PY);
    let run = room.grade("--roster sheet.csv");
    run.assert_scores(&[("1", 10.0)]);
    run.assert_not_graded("2", "Moodle says that the work was submitted");
    let careful = room.run("export moodle out --template sheet.csv --zeros");
    assert_eq!(careful.stdout, ENGLISH);
    assert!(careful.stderr.contains("were not changed: 1 Ana (from 4.00 to 10.00)"), "{careful:?}");
    let first = room.run("export moodle out --template sheet.csv --zeros --replace");
    assert!(
        first.stderr.contains("Replaced the grades of 1 Ana (from 4.00 to 10.00)."),
        "{first:?}"
    );
    let uploaded = csv_rows(&first.stdout);
    assert_eq!((uploaded.len(), &*uploaded[1][5]), (2, "10.00"));
    assert!(!first.stdout.contains("Well done") && !first.stdout.contains("Feedback comments"));
}

#[test]
fn a_second_export_changes_its_own_grades_and_not_those_given_by_hand() {
    let room = Room::doubling();
    let row = |id| format!("Participant {id},S,,Submitted,,,100.00,2027-03-01 10:00,\n");
    room.write("sheet.csv", [ENGLISH.to_owned(), row(1), row(2)].concat());
    let hand_in = |program| {
        for id in 1..=2 {
            room.write(&format!("class/S_{id}_assignsubmission_file_a.py"), program);
        }
        room.grade("--roster sheet.csv");
        room.run("export moodle out --template sheet.csv")
    };
    let first = hand_in(WRONG_PY).stdout;
    assert!(first.contains("5.00 of 10.00, which here is 50.00 of 100.00."), "{first}");
    room.write("sheet.csv", first.replacen(",50.00,", ",90.00,", 1));
    let second = hand_in(RIGHT_PY);
    assert!(!second.stdout.contains("Participant 1,"), "{second:?}");
    assert!(second.stdout.contains("2,S,,Submitted,,100.00,"), "{second:?}");

    room.write("later.csv", second.stdout.replace("2027-03-01 10:00,", "2027-03-02 10:00,"));
    let later = room.run("export moodle out --template later.csv").stderr;
    assert!(later.contains("a newer submission than the graded one for 2 S"), "{later}");
}

#[test]
fn a_team_is_found_whatever_moodle_does_to_its_name() {
    let room = Room::doubling();
    let teams = [
        ("Ana & Bob", "Ana amp; Bob"),
        ("Who? *", "Who_ _"),
        ("L'équipe: 2/3", "Léquipe 23"),
        ("a < b", "a lt; b"),
        ("x_y  z ", "x y  z "),
    ];
    let mut sheet = ENGLISH.to_owned();
    for (number, (team, in_download)) in teams.iter().enumerate() {
        sheet += &format!("Participant 2{number},S,,Submitted,{team},,10.00,-,\n");
        room.write(&format!("class/{in_download}_{number}_assignsubmission_file/a.py"), RIGHT_PY);
    }
    room.write("class/roster.csv", sheet).grade("").assert_all_full_marks(teams.len());
}

#[test]
fn a_reopened_submission_is_held_and_never_given_a_zero() {
    let room = Room::doubling();
    let rows = "Participant 1,Ana,,Submitted for grading,,,10.00,2027-03-01 10:00,\n\
        Participant 2,Di,,Reopened - 3 days late -  - ,,,10.00,2027-03-05 10:00,\n\
        Participant 3,Li,,Wieder geöffnet,,,10.00,2027-03-05 10:00,\n";
    room.write("class/roster.csv", ENGLISH.to_owned() + rows);
    let run = room.write("class/Ana_1_assignsubmission_file/a.py", RIGHT_PY).grade("");
    run.assert_not_graded("2", "the submission was reopened on Moodle");
    run.assert_not_graded("3", "the work is not here");
    let upload = room.run("export moodle out --template class/roster.csv --zeros").stdout;
    assert_eq!(upload.lines().count(), 2, "{upload}");
    room.write("class/2/a.py", RIGHT_PY).grade("").assert_scores(&[("2", 10.0)]);
}

#[test]
#[ignore = "needs the files that Moodle wrote, in ../shared"]
fn downloads_from_a_real_moodle_are_graded() {
    let data = repository("../shared/data/moodle");
    let grade = |folder: &str| {
        let room = Room::empty();
        let case = json!([{"input": "1 2", "output": "3"}]);
        room.tests(json!({"scale": 10, "exercises": {"add": {"tests": {"a": {"cases": case}}}}}));
        let late = json!({"percent_per_day": 10});
        let dates = json!({"timezone": "Europe/Madrid", "due": "2026-12-01T23:59", "late": late});
        room.write("course/DATES.json", dates.to_string());
        let mut command = room.command("grade --course course --out out --roster");
        command.args(["worksheet.csv", "moodle.zip"].map(|name| data.join(folder).join(name)));
        room.finish(&mut command)
    };
    let individual = grade("individual");
    individual.assert_scores(&[("1", 10.0), ("2", 10.0), ("3", 10.0), ("6", 10.0)]);
    individual.assert_not_graded("4", "reopened");
    assert_eq!(individual.student("5")["status"], "missing");
    grade("teams").assert_all_full_marks(8);
}

#[test]
fn typed_text_is_graded_once_it_is_saved_as_a_program() {
    for folder in ["7", "Ana_7_assignsubmission_onlinetext"] {
        let room = Room::doubling();
        room.write("class/Ana_7_assignsubmission_onlinetext/onlinetext.html", RIGHT_PY);
        room.grade("").assert_not_graded("7", "save the program in a folder called 7");
        room.write(&format!("class/{folder}/double.py"), RIGHT_PY)
            .grade("")
            .assert_all_full_marks(1);
    }
}
