//! C#, as plain source files and as a project with a `.csproj`.
//!
//! The .NET SDK compiles it if that is installed, and Mono otherwise. A project's sources go straight
//! to the compiler, because `dotnet build` takes several seconds and wants the internet.

use std::path::{Path, PathBuf};

use super::recipe::{BuildAttempt, BuildAttemptsToTry, HowToStartProgram, words};
use super::source::{FileReference, FunctionOrClassDefinition, LanguageScanningRules, pattern};
use super::sources::{BuildSources, argument};
use super::{BASE, BuildTool, File, Language, ParsedSourceFile, ToolSandboxRequirements};
use crate::sandbox::HEAP_MB;
use crate::text::{natural_order, shell_word};

pub const CSHARP: Language = Language {
    key: "csharp",
    name: "C#",
    extensions: &["cs"],
    built_by: &["make"],
    syntax: SYNTAX,
    tools: &[COMPILER],
    is_build_output,
    error_signs: &["error CS"],
    out_of_memory_signs: &["OutOfMemoryException", "Out of memory."],
    smallest_program: "class Program { static void Main() {} }\n",
    recipe: csharp,
    ..BASE
};

const COMPILER: &BuildTool = &BuildTool {
    names: &["dotnet", "mcs"],
    siblings: &["mcs", "mono"],
    package: "the .NET SDK, or the package mono-mcs,",
    system_files: &["/etc/mono", "/etc/dotnet"],
    locate,
    ..BuildTool::BASE
};

const SYNTAX: &LanguageScanningRules = &LanguageScanningRules {
    name: "csharp",
    comments_and_literals: || {
        Some(pattern!(
            r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|@\$?"(?:""|[^"])*"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#
        ))
    },
    imports: |source| namespaces_used(source).filter_map(FileReference::to_path).collect(),
    definitions,
    can_start: |source| main_class(source).is_some() || has_top_level_statements(source),
    input_signs: &["Console.Read", "ReadLine(", "Console.In"],
    test_frameworks: &["Xunit", "NUnit", "Microsoft.VisualStudio.TestTools"],
    may_lose_input: |code| code.contains("OpenStandardInput"),
    exiting_at_once: |source| {
        let class_opening = pattern!(r"(?m)^[a-z \t]*class[ \t]+(\w+)[^{;]*\{");
        let exits = "$0 static $1() { System.Environment.Exit(0); }";
        class_opening.replace_all(&source.text, exits).into_owned()
    },
};

/// The namespaces that every new .NET project uses without a `using` line.
const IMPLICIT_USINGS: [&str; 6] = [
    "System",
    "System.Collections.Generic",
    "System.IO",
    "System.Linq",
    "System.Threading",
    "System.Threading.Tasks",
];

/// Beginners' programs often end with `Console.ReadKey()`, which fails without a terminal. This
/// class takes its place, and reads the key from standard input.
const KEYBOARD: &str = "static class GradekitKeyboard {
  public static System.ConsoleKeyInfo ReadKey(bool intercept = false) {
    int code = System.Console.Read();
    char letter = code < 0 || code == 10 ? (char)13 : (char)code;
    var key = (System.ConsoleKey)(char.ToUpperInvariant(letter) & 255);
    return new System.ConsoleKeyInfo(letter, key, false, false, false);
  }
}
";

/// Visual Studio and `dotnet build` fill `bin` and `obj`, and `obj` has sources that they generated.
fn is_build_output(folder: &Path) -> bool {
    let has_a_project = || {
        let beside = folder.with_file_name("").read_dir().into_iter().flatten().flatten();
        beside.map(|entry| entry.path()).any(|path| path.extension() == Some("csproj".as_ref()))
    };
    (folder.ends_with("bin") || folder.ends_with("obj")) && has_a_project()
}

fn locate(found: PathBuf, setup: &mut ToolSandboxRequirements) -> Option<PathBuf> {
    let executable = found.canonicalize().ok()?;
    let folder = executable.parent()?;
    if !executable.ends_with("dotnet") {
        setup.readable.extend(folder.with_file_name("etc").join("mono").canonicalize());
        setup.set("MONO_GC_PARAMS", format!("max-heap-size={HEAP_MB}m"));
        return Some(executable);
    }
    // A machine may have only the .NET runtime, which cannot compile.
    DotnetSdk::beside(&executable)?;
    setup.readable.push(folder.to_owned());
    // Conda keeps the C++ library that .NET needs in the `lib` folder above it.
    setup
        .readable
        .extend(folder.parent().filter(|above| above.ends_with("lib")).map(Path::to_owned));
    setup.set("DOTNET_ROOT", folder.to_string_lossy());
    // Numbers and dates are then written the same way on every machine.
    setup.set("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1");
    setup.set("DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY", "0");
    // These two features use a socket and a file in memory, which the sandbox refuses.
    setup.set("DOTNET_EnableDiagnostics", "0");
    setup.set("DOTNET_EnableWriteXorExecute", "0");
    setup.set("DOTNET_PROCESSOR_COUNT", "2");
    // The default size of the youngest heap grows with the processor's cache. This is 16 MB, in hex.
    setup.set("DOTNET_GCgen0size", "1000000");
    Some(executable)
}

/// The parts of an installed .NET SDK that compile a program.
struct DotnetSdk {
    compiler: PathBuf,
    /// The folder of the standard libraries that a program is compiled against, such as `net8.0`.
    libraries: PathBuf,
}

impl DotnetSdk {
    fn beside(dotnet: &Path) -> Option<Self> {
        let compiler = newest_in(&dotnet.with_file_name("sdk"))?.join("Roslyn/bincore/csc.dll");
        let pack = newest_in(&dotnet.with_file_name("packs").join("Microsoft.NETCore.App.Ref"))?;
        Some(Self { libraries: newest_in(&pack.join("ref"))?, compiler })
            .filter(|sdk| sdk.compiler.exists())
    }

    fn attempt(&self, dotnet: &Path, arguments: Vec<String>) -> BuildAttempt {
        let libraries = sorted_entries(&self.libraries).into_iter();
        let libraries = libraries.filter(|path| path.extension() == Some("dll".as_ref()));
        let references = libraries.map(|path| format!("-r:\"{}\"\n", path.display())).collect();
        let version =
            self.libraries.file_name().unwrap_or_default().to_string_lossy().replace("net", "");
        let framework =
            serde_json::json!({"name": "Microsoft.NETCore.App", "version": version + ".0"});
        let runtime = serde_json::json!({"runtimeOptions": {"framework": framework}});

        let dotnet = dotnet.display().to_string();
        let options = "-nologo -noconfig -warn:0 -optimize -unsafe -debug:embedded -pathmap:{src}=. \
                       -out:{out}/program.dll @{out}/references.rsp";
        let compile =
            [vec![dotnet.clone(), self.compiler.display().to_string()], words(options, arguments)];
        BuildAttempt {
            generated_files: vec![
                ("references.rsp".into(), references),
                ("program.runtimeconfig.json".into(), runtime.to_string()),
            ],
            ..BuildAttempt::new(
                vec![compile.concat()],
                HowToStartProgram::Command(vec![dotnet, "{out}/program.dll".into()]),
            )
        }
    }
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    paths
}

/// Returns the folder with the highest version in its name.
fn newest_in(folder: &Path) -> Option<PathBuf> {
    let has_a_version = |path: &PathBuf| path.extension().is_some();
    sorted_entries(folder).into_iter().rfind(has_a_version)
}

/// First tries the entry with every source that is no program of its own. If that fails, tries only
/// the files that the entry needs, since the others may be tests, drafts or another exercise.
fn csharp(sources: &BuildSources) -> BuildAttemptsToTry {
    let entry = sources.entry()?;
    let needed = sources.needed_by(entry);
    let mut beside = sources.sources_beside(entry);
    beside.retain(|file| {
        needed.iter().all(|it| it.path != file.path) && !ParsedSourceFile::read(file).can_start()
    });
    let mut selections = vec![[needed.clone(), beside].concat(), needed];
    selections.dedup_by_key(|files| files.len());

    let mut attempts = Vec::new();
    for others in selections {
        let files: Vec<&File> = [entry].into_iter().chain(others).collect();
        attempts.push(attempt(sources, &files, &IMPLICIT_USINGS));
        // Older projects have no implicit namespaces. With them, a name such as `Timer` is ambiguous.
        attempts.push(BuildAttempt {
            should_try: |errors| errors.is_some_and(|errors| errors.contains("CS0104")),
            ..attempt(sources, &files, &[])
        });
    }
    Ok(attempts)
}

/// Compiles `files`, of which the first starts the program, with these namespaces in each of them.
fn attempt(sources: &BuildSources, files: &[&File], usings: &[&str]) -> BuildAttempt {
    let texts: Vec<ParsedSourceFile> =
        files.iter().map(|file| ParsedSourceFile::read(file)).collect();
    let mut copies = vec![("Keyboard.cs".to_owned(), KEYBOARD.to_owned())];
    for (number, (file, source)) in files.iter().zip(&texts).enumerate() {
        copies.push((format!("source{number}.cs"), adapted(file, source, usings)));
    }
    let mut arguments: Vec<String> =
        copies.iter().map(|(name, _)| format!("{{out}}/{name}")).collect();
    // A class that the program uses may have a `Main` of its own, for trying it out.
    if texts[1..].iter().any(ParsedSourceFile::can_start) {
        arguments.extend(main_class(&texts[0]).map(|class| format!("-main:{class}")));
    }
    let names: Vec<String> = files.iter().map(|file| shell_word(&argument(file))).collect();
    let mut attempt = match sources.compiler.and_then(DotnetSdk::beside).zip(sources.compiler) {
        Some((sdk, dotnet)) => BuildAttempt {
            repro_command: Some(dotnet_run(sources, &names)),
            ..sdk.attempt(dotnet, arguments)
        },
        None => BuildAttempt {
            repro_command: Some(format!("mcs -out:a.exe {} && mono a.exe", names.join(" "))),
            ..with_mono(arguments, &texts)
        },
    };
    attempt.generated_files.extend(copies);
    if let Some(library) = outside_library(&texts) {
        let cause = format!(
            "it uses {library}, which is not a part of .NET: give the exercise its own `build` and `run`"
        );
        attempt.machine_faults.extend(["CS0246", "CS0234"].map(|code| (code, cause.clone())));
    }
    attempt
}

/// Returns a source with the implicit `using` lines, and with `Console.ReadKey` replaced. Errors
/// still name the student's own file and line.
fn adapted(file: &File, source: &ParsedSourceFile, usings: &[&str]) -> String {
    let read_key = pattern!(r"(?-u:\b)(?:System\.)?Console\.ReadKey(?-u:\b)");
    let text = read_key.replace_all(&source.text, "GradekitKeyboard.ReadKey");
    // These have to come before any ordinary `using` line.
    let opening = pattern!(
        r"(?m)^[ \t]*(?:#[ \t]*(?:define|undef)|global[ \t]+using|extern[ \t]+alias).*\n?"
    );
    let split = opening.find_iter(&text).last().map_or(0, |line| line.end());
    let (before, rest) = text.split_at(split);
    let usings: String = usings.iter().map(|name| format!("using {name}; ")).collect();
    let name = file.path.to_string_lossy().replace(|it: char| it == '"' || it.is_control(), "_");
    let line = before.lines().count() + 1;
    // The compiler reads this path from the folder of the copy, which is beside `src`.
    format!("{before}\n{usings}\n#line {line} \"../src/{name}\"\n{rest}")
}

fn dotnet_run(sources: &BuildSources, names: &[String]) -> String {
    let has_a_project = sources.files.iter().any(|it| it.extension().as_deref() == Some("csproj"));
    match names {
        _ if has_a_project => "dotnet run --".into(),
        [only] => format!("dotnet run -p:PublishAot=false {only} --"),
        _ => String::new(),
    }
}

fn with_mono(arguments: Vec<String>, texts: &[ParsedSourceFile]) -> BuildAttempt {
    let options =
        "mcs -warn:0 -optimize -unsafe -codepage:utf8 -r:System.Numerics -out:{out}/program.exe";
    let run = HowToStartProgram::Command(words("mono {out}/program.exe", []));
    let mut attempt = BuildAttempt::new(vec![words(options, arguments)], run);
    let is_too_new = texts.iter().any(is_newer_than_mono);
    let cause = "it uses a newer C# than Mono knows: install the .NET SDK and grade again";
    attempt.machine_faults.extend(is_too_new.then(|| ("error CS", cause.to_owned())));
    attempt
}

/// Whether a source seems to use something that C# 7, which Mono compiles, does not have.
fn is_newer_than_mono(source: &ParsedSourceFile) -> bool {
    let newer = pattern!(
        r"(?x) namespace\s+[\w.]+\s*; | \b(?:global\s+using|using\s+var|record|required)\b | \binit\s*;
             | \bswitch\s*\{ | \bnew\s*\( | \?\?= | \bstring\? | \bis\s+not\b | [)\]\w]![.;,)]
             | \[\^ | \.\.[^.] | =\s*\[ | \bclass\s+\w+\s*\( | \basync\s+Task\s+Main
             | \b(?:PriorityQueue|DateOnly|TimeOnly|MaxBy|MinBy|DistinctBy|TrimEntries)\b"
    );
    newer.is_match(&source.code) || has_top_level_statements(source)
}

fn namespaces_used(source: &ParsedSourceFile) -> impl Iterator<Item = &str> {
    let using = pattern!(r"(?m)(?:^|;)[ \t]*(?:global[ \t]+)?using[ \t]+([\w.]+)");
    let names = using.captures_iter(&source.code).map(|found| found.extract::<1>().1[0]);
    names.filter(|name| !["var", "static"].contains(name))
}

/// Returns a namespace that the program uses, and that neither it nor .NET defines.
fn outside_library(texts: &[ParsedSourceFile]) -> Option<&str> {
    let is_known = |namespace: &&str| {
        let first = namespace.split('.').next().unwrap_or_default();
        // A misspelt `System` is the student's own mistake.
        strsim::osa_distance(&first.to_lowercase(), "system") <= 1
            || texts.iter().any(|text| namespace_of(text).split('.').next() == Some(first))
    };
    texts.iter().flat_map(namespaces_used).find(|namespace| !is_known(namespace))
}

fn namespace_of(source: &ParsedSourceFile) -> &str {
    let found = pattern!(r"(?-u:\b)namespace\s+([\w.]+)").captures(&source.code);
    found.map_or("", |found| found.extract::<1>().1[0])
}

/// Returns the name of the type that a block starts, given the code before its `{`.
fn type_name(block_head: &str) -> Option<&str> {
    let declaration =
        pattern!(r"(?:^|\s)(?:record\s+)?(?:class|struct|interface|enum|record)\s+(\w+)");
    Some(declaration.captures(block_head)?.extract::<1>().1[0])
}

/// Returns the full name of the outermost class that has a `Main` method.
fn main_class(source: &ParsedSourceFile) -> Option<String> {
    let main = pattern!(r"(?-u:\b)static\s[^(;]*\sMain\s*\(").find(&source.code)?;
    let before = ParsedSourceFile::parse(SYNTAX, source.code[..main.start()].to_owned());
    let class =
        before.block_heads().into_iter().filter_map(|head| type_name(head.text)).next_back()?;
    Some(format!("{}.{class}", namespace_of(source)).trim_start_matches('.').to_owned())
}

/// Whether the file starts with statements, as the programs of `dotnet new console` do.
fn has_top_level_statements(source: &ParsedSourceFile) -> bool {
    let preamble =
        pattern!(r"\A(?:\s|#.*|(?:global\s+)?using\s+(?:static\s+)?[\w.]+\s*(?:=[^;]*)?;)*");
    let declaration = pattern!(
        r"\A(?:\[|(?:(?:public|internal|static|sealed|abstract|partial|readonly|file|unsafe)\s+)*(?:namespace|class|struct|interface|enum|record|delegate)\s)"
    );
    let rest = preamble.replace(&source.code, "");
    rest.contains(';') && !declaration.is_match(&rest)
}

fn definitions(source: &ParsedSourceFile) -> Vec<FunctionOrClassDefinition> {
    let mut definitions = Vec::new();
    let mut depth = 0;
    let outer_depth = usize::from(pattern!(r"namespace\s+[\w.]+\s*\{").is_match(&source.code));
    for piece in source.code.split_inclusive(['{', '}', ';']) {
        if let Some(name) = type_name(piece).filter(|_| depth == outer_depth) {
            let mut signature = format!("{}.{name}", namespace_of(source));
            // The parts of a partial class are not versions of each other.
            if piece.contains("partial ") {
                signature += blake3::hash(source.code.as_bytes()).to_hex().as_str();
            }
            definitions.push(FunctionOrClassDefinition { name: name.into(), signature });
        }
        // A caller names an extension method, and never the class that it is in.
        if let Some(found) = pattern!(r"(\w+)\s*(?:<[^>(]*>)?\s*\(\s*this\s").captures(piece) {
            let signature = format!("{}.{}", namespace_of(source), piece.trim());
            definitions.push(FunctionOrClassDefinition { name: found[1].into(), signature });
        }
        depth =
            (depth + usize::from(piece.ends_with('{'))).saturating_sub(piece.ends_with('}').into());
    }
    definitions
}
