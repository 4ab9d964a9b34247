use super::*;

fn parse(syntax: &'static LanguageScanningRules, text: &str) -> ParsedSourceFile {
    ParsedSourceFile::parse(syntax, text.into())
}

#[test]
fn a_file_is_mentioned_by_code_and_not_by_a_comment() {
    for (syntax, text, file, is_mentioned) in [
        (LanguageScanningRules::PYTHON, "import os, Util as u", "lib/util.py", true),
        (LanguageScanningRules::PYTHON, "from lib import (\n  other,\n  util)", "util.py", true),
        (LanguageScanningRules::PYTHON, "open('data\\\\Words.txt')", "words.txt", true),
        (LanguageScanningRules::PYTHON, "# import util\nutil = 'import util'", "util.py", false),
        (LanguageScanningRules::C, "#include \"lib\\Adder.h\"", "adder.h", true),
        (LanguageScanningRules::C, "// #include \"adder.h\"\nint adder;", "adder.h", false),
        (LanguageScanningRules::JAVA, "class A { Stack s; }", "Stack.java", true),
        (LanguageScanningRules::RUST, "mod trie;", "trie.rs", true),
        (LanguageScanningRules::JAVASCRIPT, "require('./util')", "util.js", true),
        (LanguageScanningRules::WORDS, "all: main.c\n\tcc main.c", "main.c", true),
        (LanguageScanningRules::WORDS, "Read words.txt.", "words.txt", true),
    ] {
        assert_eq!(parse(syntax, text).mentions(file.as_ref()), is_mentioned, "{text}");
    }
}

#[test]
fn a_python_module_starts_only_if_it_does_something() {
    let library =
        "'''Sums.\nprint(1)'''\nimport os\nLIMIT: int = 3\ndef add(a, b):\n    print(a + b)\n";
    assert!(!parse(LanguageScanningRules::PYTHON, library).can_start());
    for action in ["add(1, 2)", "if __name__ == '__main__':\n  pass", "_ = print(3)"] {
        assert!(
            parse(LanguageScanningRules::PYTHON, &format!("{library}{action}")).can_start(),
            "{action}"
        );
    }
}

#[test]
fn each_java_class_knows_whether_it_has_a_main() {
    let text = "class Box { static void main(String[] a) {} }
        public class Main { static class In { public static void main(String[] a) {} } int x() {} }";
    let classes = parse(LanguageScanningRules::JAVA, text).java_classes();
    let found: Vec<_> = classes.iter().map(|class| (&*class.name, class.has_main)).collect();
    assert_eq!(found, [("Box", true), ("Main", false), ("Main$In", true)]);
}

#[test]
fn versions_of_a_function_share_a_signature_and_overloads_do_not() {
    let signatures = |text| {
        let definitions = parse(LanguageScanningRules::C, text).definitions();
        definitions.into_iter().map(|it| it.signature).collect::<Vec<_>>()
    };
    let first =
        signatures("#include <a.h>\nstatic int own() {}\nint add(int a, char *b) { if (a) {} }");
    assert_eq!(first, signatures("namespace lab {\nint\nadd(int x, char* y) {} }"));
    assert_ne!(first, signatures("int add(long a, char *b) {}"));
    assert_eq!(first.len(), 1);
}

#[test]
fn bytes_that_are_not_utf_8_matter_only_outside_comments() {
    let text = "// Gr\u{fffd}\nint main() {\n  puts(\"Gr\u{fffd}\"); }";
    assert_eq!(parse(LanguageScanningRules::C, text).unreadable_line, Some(3));
}
