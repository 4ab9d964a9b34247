//! Go and C#, as students hand them in.

use std::path::Path;

use crate::support::total::*;
use crate::support::*;

fn go_main(imports: &str, statements: &str) -> String {
    format!(
        "package main\n\nimport \"fmt\"\n{imports}\nfunc main() {{\n\tvar a, b int\n\tfmt.Scan(&a, &b)\n\t{statements}\n}}\n"
    )
}

#[test]
#[ignore = "needs Go"]
fn go_files_and_modules() {
    let (right, calls_add) =
        (go_main("", "fmt.Println(a + b)"), go_main("", "fmt.Println(add(a, b))"));
    let add = "package main\n\nfunc add(a, b int) int { return a + b }\n";
    let in_module = go_main("import \"example.com/total/sums\"", "fmt.Println(sums.Add(a, b))");
    let library = "package sums\n\nfunc Add(a, b int) int { return a + b }\n";
    let mut class = Examples::new(room());
    class
        .add("wrong", HALF, &[("main.go", &go_main("", "fmt.Println(a * b)"))])
        .add("unbuilt", ZERO, &[("main.go", &go_main("", "fmt.Println(a + c)"))])
        .add(
            "with-drafts",
            FULL,
            &[
                ("total.go", &calls_add),
                ("add.go", add),
                ("add_test.go", "package main\nimport \"testing\"\nfunc TestAdd(t *testing.T) {}"),
                ("draft.go", "package main\nfunc broken( {"),
                ("hello.go", "package main\nfunc main() { println() }"),
            ],
        )
        .add(
            "newer-module",
            FULL,
            &[
                (
                    "lab/go.mod",
                    "module example.com/total\r\n\r\ngo 1.99.1\r\n\r\ntoolchain go1.99.2\r\n",
                ),
                ("lab/cmd/total/main.go", &in_module),
                ("lab/sums/sums.go", library),
            ],
        )
        .add("not-main", ZERO, &[("main.go", &right.replace("package main", "package lab"))])
        .add(
            "forgot-go-mod",
            Right::Held("go mod init"),
            &[("main.go", &in_module.replace("example.com/", "")), ("sums/sums.go", library)],
        )
        .add(
            "needs-a-download",
            Right::Held("go mod vendor"),
            &[("main.go", &go_main("import _ \"github.com/a/b\"", "fmt.Println(a + b)"))],
        );
    class.room.write("class/lone_linux_test.go", &right);
    let run = class.assert_right();
    run.assert_scores(&[("lone_linux_test", 10.0)]);
    run.assert_says("unbuilt: ./main.go:8:18: undefined: c");
}

#[test]
#[ignore = "needs Go"]
fn go_that_relies_on_newer_loops_passes_or_is_held() {
    let statements = "var each []*int\n\tfor _, n := range []int{a, b} { each = append(each, &n) }\n\tfmt.Println(*each[0] + *each[1])";
    let room = room();
    room.write("class/ana/main.go", go_main("", statements))
        .write("class/ana/go.mod", "module a\ngo 1.22\n");
    let run = room.grade("");
    assert!(run.score("ana") == Some(10.0) || run.stdout.contains("may need Go 1.22"), "{run:#?}");
}

const SUM: &str = "int.Parse(Console.ReadLine()) + int.Parse(Console.ReadLine())";
const PROJECT: &str = "<Project Sdk=\"Microsoft.NET.Sdk\"></Project>";

fn csharp_main(expression: &str) -> String {
    format!(
        "\u{feff}using System;\r\nnamespace Lab {{\r\n  class Program {{\r\n    static void Main(string[] args) {{ Console.WriteLine({expression}); }}\r\n  }}\r\n}}\r\n"
    )
}

/// Programs that both Mono and the .NET SDK compile.
fn classic_csharp() -> Examples {
    let adder = "using System;\nnamespace Lab {\n public class Adder {\n  public static int Read() { return SUM; }\n  static void Main() { Console.WriteLine(0); }\n }\n}";
    let mut class = Examples::new(room());
    class
        .add("right", FULL, &[("Program.cs", &csharp_main(SUM))])
        .add("wrong", HALF, &[("Program.cs", &csharp_main(&SUM.replace('+', "*")))])
        .add("unbuilt", ZERO, &[("Program.cs", &csharp_main("missing"))])
        .add(
            "waits-for-a-key",
            FULL,
            &[("a.cs", &csharp_main(&format!("{SUM}); Console.ReadKey(true")))],
        )
        .add("no-using", FULL, &[("a.cs", &csharp_main(SUM).replace("using System;", "#define A"))])
        .add(
            "old-timer",
            FULL,
            &[(
                "a.cs",
                &csharp_main(&format!("{SUM}); new Timer(1"))
                    .replace("System;", "System; using System.Timers;"),
            )],
        )
        .add(
            "with-a-library",
            FULL,
            &[
                ("App/Program.cs", &csharp_main(&format!("({SUM}).Same()"))),
                (
                    "Lib/Extra.cs",
                    "static class Extra { public static int Same(this int n) { return n; } }",
                ),
            ],
        )
        .add("throws", ZERO, &[("Program.cs", &csharp_main("args[5]"))])
        .add(
            "project",
            FULL,
            &[
                ("Total.sln", ""),
                ("Total/Total.csproj", PROJECT),
                ("Total/Program.cs", &csharp_main("Adder.Read()")),
                ("Total/Models/Adder.cs", &adder.replace("SUM", SUM)),
                ("Total/Draft.cs", "class Draft { int x( }"),
                ("Total/obj/Debug/net8.0/Total.GlobalUsings.g.cs", "global using global::System;"),
                ("Total/bin/Debug/net8.0/Total.exe", "MZ"),
            ],
        )
        .add(
            "needs-a-package",
            Right::Held("Newtonsoft.Json"),
            &[(
                "Program.cs",
                &csharp_main(SUM).replace("System;", "System;\nusing Newtonsoft.Json;"),
            )],
        );
    class
}

fn add_modern_csharp(class: &mut Examples, right: Right) {
    class.add("top-level", right, &[("Program.cs", &format!("Console.WriteLine({SUM});"))]).add(
        "modern-project",
        right,
        &[
            ("Total.csproj", PROJECT),
            (
                "Program.cs",
                &format!(
                    "using Lab;\nPair pair = new({});\nConsole.WriteLine(pair.A + pair.B);",
                    SUM.replace('+', ",")
                ),
            ),
            ("Pair.cs", "namespace Lab;\npublic record Pair(int A, int B);"),
        ],
    );
}

#[test]
#[ignore = "needs Mono"]
fn csharp_on_mono_holds_what_only_dotnet_compiles() {
    let mut class = classic_csharp();
    let without_sdk =
        std::env::split_paths(&*PATH).filter(|folder| !folder.join("dotnet").exists());
    class.path = std::env::join_paths(without_sdk).unwrap().into_string().ok();
    add_modern_csharp(&mut class, Right::Held("install the .NET SDK"));
    class.assert_right().assert_says("unbuilt: Program.cs(4,").assert_says("error CS0103");
}

#[test]
#[ignore = "needs the .NET SDK, in DOTNET_ROOT or on the PATH"]
fn csharp_on_dotnet() {
    let mut class = classic_csharp();
    class.tools = std::env::var_os("DOTNET_ROOT").map(|root| Path::new(&root).to_owned());
    add_modern_csharp(&mut class, FULL);
    class.assert_right().assert_says("unbuilt: Program.cs(4,").assert_says("error CS0103");
}
