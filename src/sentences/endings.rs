//! How a program ended, and what usually causes that.

use std::fmt::Display;

sentences! {
    the_program(did: &str) = "the program {did}";
    the_build(did: &str) = "error: the build {did}";
    does_not_build() = "the program does not build";
    built_nothing() = "the build ended well but made no program";
    nothing_to_run(name: &str) = "there is no `{name}` to run";

    exited(status: i32) = "exited with status {status}";
    should_exit_with(ending: &str, status: i32) = "{ending}, and should exit with {status}";
    ended_by(signal: &str) = "was ended by {signal}";
    used_cpu(seconds: f64) = "used more than {seconds} s of CPU time";
    waited(seconds: f64) = "slept or waited for more than {seconds} s";
    used_memory(megabytes: f64) = "needed more than {megabytes} MB of memory";
    printed_too_much(megabytes: f64) = "printed more than {megabytes} MB";
    started_too_many(processes: u64) = "started more than {processes} processes and threads";
    wrote_too_much(megabytes: f64, files: u64) = "wrote more than {megabytes} MB or {files} files";

    bad_memory_access() = "That is a bad memory access: usually an index past the end of an array, a null or freed pointer, or recursion that never stops.";
    aborted() = "The program stopped itself: usually a failed assertion, an exception that nothing caught, or memory freed twice.";
    arithmetic_fault() = "That is an arithmetic fault: usually a whole number divided by zero, with / or %.";
    bad_instruction() = "That usually means that a function which should return a value reached its end without one.";
    no_such_module(name: &str) = "Python cannot find {name}. If that is a file of yours, check its name. If it is a package, ask whether the course allows it.";
    silent_failure() = "Any status but 0 means failure. In C, main must be `int main` and return 0.";
    loops() = "Look for a loop that never ends, perhaps one that reads on after the input has ended.";
    prints_for_ever() = "Look for a loop that prints and never ends, perhaps one that reads on after the input has ended.";
    right_then_stuck() = "It printed the right output and did not end, so it is probably waiting for more input. Stop when the input ends.";
    waits() = "It may be waiting for more input, for a key press, or for a thread or process that never ends.";
    reads_past_the_end() = "It is waiting for more input than the case has. Read only what the statement describes, and stop at the end.";
    reads_the_wrong_input() = "It is waiting for input on standard input, but the input is in the file that its argument names.";
    only_the_status_differs() = "The output is right. Only the exit status differs.";
    lacks_return() = "A function ends without `return`, and then anything can happen. The compiler's warning names the line.";
    suite_did_not_end() = "the tests did not run to their end";
    exits_on_import() = "Your code may exit as soon as the tests import it. In Python, put the code that starts your program under `if __name__ == \"__main__\":`.";
    build_failed_too(error: &str) = "The build failed too, which may be the cause: {error}";
    did_not_flush() = "Both sides were waiting. Flush your output after each line, as with print(..., flush=True) or fflush(stdout).";
    unit_test_failed(message: &str) = "the unit test failed: {message}";
    unit_test_skipped() = "the unit test was skipped";
    unit_test_not_run() = "the unit test did not run";
    no_report(name: &str) = "the suite ended without writing {name}";
    hoards() = "Look for a list that grows for ever, or an array that is far larger than the input needs.";

    stopped(attempt: &str) = "The sandbox stopped it when it tried to {attempt}.";
    use_the_network() = "use the network";
    use_a_socket() = "use a socket outside its folder";
    read_outside(path: &str) = "read {path}, which is outside its folder";
    write_outside(path: &str) = "write {path}, which is outside its folder";
    use_ipc() = "use shared memory, a semaphore or a message queue (shmget, semget, msgget or mq_open)";
    use_a_memory_file() = "make a file in memory (memfd_create)";
    watch_files() = "watch files for changes (inotify)";
    change_permissions() = "change the permissions of a file outside its folder";
    change_date() = "change the date of a file outside its folder";
    signal_another() = "signal a process that it did not start";
    trace_another() = "trace a process that it did not start";
    control_another() = "change the priority, limits or group of a process that it did not start";
    rejected_by(role: &str) = "the {role} rejected the output";
}

pub fn unknown_signal(number: impl Display) -> String {
    format!("signal {number}")
}
