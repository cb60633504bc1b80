use crate::Lab;

const ROWS: &str = "Please enter number of rows: ";
const COLUMNS: &str = "Please enter number of columns: ";
const ROW: &str = "Please enter enter the row of a cell to turn on (or q to exit): ";
const COLUMN: &str = "Please enter a column for that cell: ";
const ITERATIONS: &str = "How many iterations should I run? ";

fn dialogue(answers: &str) -> assert_cmd::assert::Assert {
    Lab::new().command("classroom").write_stdin(answers).assert()
}

#[test]
fn a_blinker_at_the_edge_is_asked_for_and_dies_of_it() {
    let questions = format!("{ROWS}{COLUMNS}{}\n{ROW}\n{ITERATIONS}", format!("\n{ROW}{COLUMN}").repeat(3));
    let boards = "\nStarting Board:\n\nXXX0\n0000\n\nIteration 1:\n\n0X00\n0X00\n\nIteration 2:\n\n0000\n0000\n";
    let answers = "2\n4\n0\n0\n0\n1\n0\n2\nq\n2\n";
    for typed in [answers, answers.trim_end(), &format!("\u{feff}{}", answers.to_uppercase().replace('\n', " \r\n\t"))]
    {
        dialogue(typed).success().stdout(format!("{questions}{boards}")).stderr("");
    }
}

#[test]
fn a_bad_answer_gets_a_reason_and_the_question_again_and_loses_no_cell() {
    let out_of_range = |answer, range| format!("{answer} is out of range: it must be a whole number from {range}.\n");
    let expected = [
        format!("{ROWS}\"five\" is not a whole number from 1 to 4096.\n"),
        format!("{ROWS}{}", out_of_range("0", "1 to 4096")),
        format!("{ROWS}{COLUMNS}{}", out_of_range("99999999999999999999999", "1 to 4096")),
        format!("{COLUMNS}\n{ROW}{COLUMN}\n{ROW}{}", out_of_range("2", "0 to 1")),
        format!("{ROW}{COLUMN}{}", out_of_range("-1", "0 to 2")),
        format!("{COLUMN}\n{ROW}\n{ITERATIONS}\"\" is not a whole number from 0 to 1000000.\n"),
        format!("{ITERATIONS}\nStarting Board:\n\nX00\n00X\n"),
    ];
    dialogue("five\n0\n2\n99999999999999999999999\n3\n0\n0\n2\n1\n-1\n2\nq\n\n0\n").success().stdout(expected.concat());
}

#[test]
fn input_that_ends_early_is_a_failure() {
    for answers in ["", "3\n", "3\n3\n1\n", "3\n3\nq\n"] {
        dialogue(answers).code(1).stderr("error: the input ended before the last question was answered\n");
    }
}
