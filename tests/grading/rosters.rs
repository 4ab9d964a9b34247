use crate::support::*;

fn room_with(roster: impl AsRef<[u8]>) -> Room {
    let room = Room::doubling();
    room.write(
        "course/DATES.json",
        r#"{"due": {"A": "2027-03-21T09:00"}, "late": {"percent_per_day": 10}}"#,
    );
    room.write("class/muñoz.py", RIGHT_PY).write("class/roster.csv", roster);
    room
}

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    let clean =
        "student,name,group,submitted,adjust\nmuñoz,\"Muñoz, Ana\",A,2027-03-21T10:00,-0.5\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for roster in [
        clean.as_bytes(),
        &utf16,
        "\u{feff}Student;Name;Group;Submitted;Adjust\r\nMUÑOZ;Muñoz, Ana;a;21/03/2027 10:00;-0,5\r\n;;;;\r\n".as_bytes(),
        "Lab 1, spring\n\nGroup\tStudent ID\tFull name\tsubmitted\tadjust\n\nA\t mun\u{303}oz \tMuñoz, Ana\tMarch 21, 2027 10:00 AM\t−0.5".as_bytes(),
    ] {
        let run = room_with(roster).grade("");
        let [only] = &run.results["submissions"].as_array().expect(&run.stderr)[..] else { panic!("{}", run.stdout) };
        assert_eq!((only["score"].as_f64(), only["name"].as_str()), (Some(8.5), Some("Muñoz, Ana")));
    }
}

#[test]
fn what_cannot_be_read_for_sure_is_refused_with_its_line() {
    let errors = [
        &b"name,group\nAna,A\n"[..],
        b"student,submited\nana,2027-03-21\n",
        b"student,submitted\nana,03/04/2027 10:00\n",
        b"student,adjust\nana,10%\n",
        b"student,adjust\nana,=11\n",
        b"student,group\nana,A\n\nANA,B\n",
        b"student,due\n,2027-03-21\n",
        b"email,group\nana@example.edu,A\n",
        b"student,due\nana,soon\nbob,later\n",
        b"student,name\nana,Lopez, Ana\n",
        b"student,name\nana,\"Ana\nbob,Bob\neva,\"Eva\"\nian,Ian\n",
        b"student,name\nana,Mu\xf1oz\n",
    ]
    .map(|roster| {
        let run = room_with(roster).grade("");
        assert_eq!(run.status, 2, "{}", run.stdout);
        run.stderr
    });
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn rosters_join_on_id_or_email_and_the_later_wins() {
    let room = room_with("ignored, since --roster is given");
    room.write(
        "times.csv",
        "student,email,group,submitted\nmuñoz,am@example.edu,Z,2027-03-22T08:00\n",
    );
    room.write("groups.csv", "email,group,submitted\nAM@example.edu,A,\n");
    let run = room.grade("--roster times.csv --roster groups.csv");
    run.assert_scores(&[("muñoz", 9.0)]);
    assert_eq!(run.student("muñoz")["group"], "A");
}

#[test]
fn everyone_gets_a_row_and_the_missing_are_blank() {
    let room = room_with("student\nmuñoz\nabsent\nempty\n");
    std::fs::create_dir(room.path("class/empty")).unwrap();
    let run = room.write("class/stranger.py", RIGHT_PY).grade("");
    assert_eq!(run.status, 0);
    insta::assert_snapshot!(room.read("out/grades.csv"));
}

#[test]
fn a_list_may_have_spanish_headers_a_total_and_a_footnote() {
    let roster = "Student;Nombre;Grupo;Submitted;Prórroga;Notas\nmuñoz;Ana;A;2027-03-25;2027-03-26;7\n\
                  Total;1;;;;7\n;* Ask the office;;;;\n";
    let run = room_with(roster).grade("");
    run.assert_all_full_marks(1);
    run.assert_says("name no student: `Total` and `* Ask the office`").assert_says("used: `Notas`");
}

#[test]
fn classrooms_roster_fits_the_folders_that_it_clones() {
    let room = Room::doubling();
    let roster = "identifier,github_username,github_id,name\na@example.edu,ana,1,Ana\n\
                  b@example.edu,Bob-R,2,Bob\nc@example.edu,,,\n";
    room.write("class/lab-1-ana/double.py", RIGHT_PY)
        .write("class/lab-1-bob-r/double.py", WRONG_PY);
    let run = room.write("classroom_roster.csv", roster).grade("--roster classroom_roster.csv");
    run.assert_scores(&[("ana", 10.0), ("Bob-R", 5.0)]);
    assert_eq!(run.student("c@example.edu")["status"], "missing");
    assert_eq!(items(&run.results["submissions"]).count(), 3);
}

#[test]
fn a_roster_past_the_limit_of_rows_is_refused() {
    let roster = format!("student\n{}", "a\n".repeat(200_000));
    room_with(roster).grade("").assert_refused("past the limit of 200000 rows");
}

#[test]
fn an_adjustment_is_reported_as_far_as_it_was_applied() {
    let room = Room::doubling();
    room.write("class/ana.py", RIGHT_PY).write("class/bob.py", WRONG_PY);
    let run = room.write("class/roster.csv", "student,adjust\nana,25\nbob,-8\neva,2\n").grade("");
    run.assert_scores(&[("ana", 10.0), ("bob", 0.0)]);
    run.assert_says("adjusted +0 of +25").assert_says("bob: `adjust` -8 was cut to -5");
    run.assert_says("eva: `adjust` +2 was not applied, as there is no score");
    assert!(room.read("out/feedback/ana.html").contains("Only +0 of that fits on the scale."));
}
