//! Rosters in xlsx.

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook};

use crate::moodle::room_with_groups;
use crate::support::*;

fn workbook(sheets: usize) -> Workbook {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Read me").unwrap();
    for _ in 0..sheets {
        let sheet = workbook.add_worksheet();
        sheet.write(0, 1, "Lab 1").unwrap();
        sheet.write_row(2, 1, ["Student", "Group", "Submitted", "Due", "Adjust"]).unwrap();
        let day_first = Format::new().set_num_format("dd/mm/yy hh:mm");
        sheet.merge_range(3, 2, 5, 2, "G0", &Format::new()).unwrap();
        for row in 3..6 {
            sheet.write(row, 1, 20_270_000 + row).unwrap();
            let sent = ExcelDateTime::parse_from_str("2027-03-09T09:00:00").unwrap();
            sheet.write_with_format(row, 3, &sent, &day_first).unwrap();
        }
        sheet
            .write_with_format(3, 4, ExcelDateTime::from_ymd(2027, 3, 9).unwrap(), &day_first)
            .unwrap();
        sheet
            .write(4, 5, -0.5)
            .unwrap()
            .write(5, 5, Formula::new("=2.5").set_result("2.5"))
            .unwrap();
    }
    workbook
}

#[test]
fn numbers_dates_and_a_typed_formula_mean_what_they_show() {
    let room = room_with_groups();
    for row in 3..6 {
        room.write(&format!("class/2027000{row}.py"), RIGHT_PY);
    }
    room.write("class/roster.xlsx", workbook(1).save_to_buffer().unwrap());
    room.grade("").assert_scores(&[("20270003", 10.0), ("20270004", 8.5), ("20270005", 2.5)]);
}

#[test]
fn a_workbook_that_cannot_be_read_for_sure_is_refused() {
    let room = room_with_groups();
    let grade = |bytes: Vec<u8>| room.write("class/roster.xlsx", bytes).grade("");
    grade(workbook(2).save_to_buffer().unwrap()).assert_refused("a roster on each of the sheets");
    grade(workbook(0).save_to_buffer().unwrap())
        .assert_refused("has no `student` or `email` column");
    grade(b"student\nana\n".into()).assert_refused("cannot be read as xlsx");
    let mut far = workbook(1);
    far.worksheet_from_index(1).unwrap().write(1_000_000, 16_000, "x").unwrap();
    grade(far.save_to_buffer().unwrap()).assert_refused("is past the limit");
    let mut percent = workbook(1);
    let format = Format::new().set_num_format("0%");
    percent.worksheet_from_index(1).unwrap().write_with_format(4, 5, -0.1, &format).unwrap();
    grade(percent.save_to_buffer().unwrap()).assert_refused("`-10%` under `adjust`");
    let mut slip = workbook(1);
    slip.worksheet_from_index(1).unwrap().write(4, 3, "03/04/2027").unwrap();
    grade(slip.save_to_buffer().unwrap()).assert_refused("roster.xlsx:5");
}
