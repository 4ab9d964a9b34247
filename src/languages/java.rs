//! Builds and runs Java programs that have no build file.

use std::env;
use std::path::{Path, PathBuf};

use super::recipe::{BuildAttempt, BuildAttemptsToTry, HowToStartProgram, words};
use super::source::{FileReference, FunctionOrClassDefinition, LanguageScanningRules, pattern};
use super::sources::{BuildSources, argument};
use super::{BASE, BuildTool, Language, ParsedSourceFile, ToolSandboxRequirements};
use crate::sandbox::{HEAP_MB, SCRATCH};

pub const JAVA: Language = Language {
    key: "java",
    name: "Java",
    extensions: &["java"],
    syntax: LanguageScanningRules::JAVA,
    tools: &[JDK],
    out_of_memory_signs: &["OutOfMemoryError"],
    smallest_program: "class Main { public static void main(String[] args) {} }\n",
    recipe: java,
    ..BASE
};

const JDK: &BuildTool = &BuildTool {
    names: &["javac"],
    commands: &["javac"],
    siblings: &["java"],
    package: "the package default-jdk",
    system_files: &["/etc/java", "/etc/crypto-policies"],
    locate,
};

impl LanguageScanningRules {
    pub const JAVA: &'static Self = &Self {
        name: "java",
        imports,
        definitions,
        can_start: |source| source.java_classes().iter().any(|class| class.has_main),
        input_signs: &["System.in", "args["],
        test_frameworks: &["org/junit"],
        may_lose_input,
        exiting_at_once: |source| {
            let class_opening = pattern!(r"(?m)^[a-z \t]*class [^{;]*\{");
            class_opening.replace_all(&source.text, "$0 static { System.exit(0); }").into_owned()
        },
        ..*Self::BRACES
    };
}

/// The `javac` command. `-XDstringConcat=inline` makes programs start faster, because the JVM then
/// need not generate string concatenation code at run time.
const COMPILE: &str = "javac -J-XX:TieredStopAtLevel=1 -XDstringConcat=inline -nowarn -proc:none \
                       -d {out} -encoding UTF-8 -sourcepath";

/// Returns the ways to compile a Java program. The first uses every source file. The later ones use
/// only what the main file needs, since the other files may be tests, unfinished code or another
/// exercise.
fn java(sources: &BuildSources) -> BuildAttemptsToTry {
    let entry = sources.entry()?;
    let source = ParsedSourceFile::read(entry);
    let with_main = source.java_classes().into_iter().find(|class| class.has_main);
    let class = sources.main_class.map(String::from).or(with_main.map(|class| class.name));
    let mut class = class.unwrap_or(entry.stem());
    let mut root = Path::new(".").join(entry.path.parent().unwrap_or(Path::new("")));
    if let Some(package) = source.java_package() {
        root.extend(package.split('.').map(|_| ".."));
        class = format!("{package}.{class}");
    }
    let needed = sources.needed_by(entry);
    let mut beside = sources.sources_beside(entry);
    beside.retain(|file| needed.iter().all(|other| other.path != file.path));
    let mut selections = vec![[needed.clone(), beside].concat(), needed, Vec::new()];
    selections.dedup_by_key(|sources| sources.len());
    let mut attempts = Vec::new();
    for others in selections {
        let arguments = [entry].into_iter().chain(others).map(argument);
        let compile = words(COMPILE, [root.display().to_string()].into_iter().chain(arguments));
        let run = words("java -Xss64m -cp {out}", [class.clone()]);
        attempts.push(BuildAttempt::new(vec![compile], HowToStartProgram::Command(run)));
    }
    Ok(attempts)
}

fn locate(found: PathBuf, setup: &mut ToolSandboxRequirements) -> Option<PathBuf> {
    let options = format!(
        "-Xmx{HEAP_MB}m -Xms16m -XX:+UseSerialGC -XX:ActiveProcessorCount=2 -XX:-UsePerfData \
         -Dfile.encoding=UTF-8 -Duser.language=en -Duser.country=US -Djava.io.tmpdir=\"{SCRATCH}\""
    );
    setup.set("JAVA_TOOL_OPTIONS", options);
    let in_java_home = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin/javac"));
    let is_shim = found.parent().is_some_and(|folder| folder.ends_with("shims"));
    in_java_home.filter(|javac| is_shim && javac.is_absolute()).unwrap_or(found).canonicalize().ok()
}

fn imports(source: &ParsedSourceFile) -> Vec<FileReference> {
    let imported = pattern!(r"import[ \t]+(?:static[ \t]+)?([^;\n]+);").captures_iter(&source.code);
    imported.map(|found| FileReference::to_module(found[1].replace('.', "/"), "java")).collect()
}

fn definitions(source: &ParsedSourceFile) -> Vec<FunctionOrClassDefinition> {
    let package = source.java_package().unwrap_or_default();
    let outermost = source.java_classes().into_iter().filter(|class| !class.name.contains('$'));
    let define =
        |name: String| FunctionOrClassDefinition { signature: format!("{package}.{name}"), name };
    outermost.map(|class| define(class.name)).collect()
}

fn may_lose_input(code: &str) -> bool {
    // A stdin reader in a static field, or at the top level of `main`, is created only once, so it
    // cannot lose buffered input.
    let is_made_once = pattern!(r"(?:static[^;{}]*|void[ ]+main[^{]*\{[^{}]*)System\.in");
    match code.matches("System.in").count() {
        0 => false,
        1 => !is_made_once.is_match(code),
        _ => true,
    }
}

#[derive(Debug, Clone)]
pub struct JavaClass {
    /// The class name as the `java` command expects it, such as `Outer$Inner`, but without the
    /// package.
    pub name: String,
    pub is_public: bool,
    pub has_main: bool,
}

impl ParsedSourceFile {
    /// Returns the classes of a Java source file, in source order.
    pub fn java_classes(&self) -> Vec<JavaClass> {
        let declaration =
            pattern!(r"(?:^|[ \t\n])(?:class|interface|enum|record)[ \t\n]+([^ \t\n<(]+)");
        let main = pattern!(r"void[ \t\n]+main[ \t\n]*\(");
        let mut classes: Vec<JavaClass> = Vec::new();
        // This stack has the classes that enclose the current block, each as its nesting depth and
        // its index in `classes`.
        let mut enclosing: Vec<(usize, usize)> = Vec::new();
        for head in self.block_heads() {
            enclosing.retain(|(depth, _)| *depth < head.depth);
            let outer = enclosing.last().map(|(_, index)| *index);
            if let Some(found) = declaration.captures(head.text) {
                let name = match outer {
                    Some(outer) => format!("{}${}", classes[outer].name, &found[1]),
                    None => found[1].to_owned(),
                };
                let is_public = head.text.split_whitespace().any(|word| word == "public");
                enclosing.push((head.depth, classes.len()));
                classes.push(JavaClass { name, is_public, has_main: false });
            } else if let Some(outer) = outer.filter(|_| main.is_match(head.text)) {
                classes[outer].has_main = true;
            }
        }
        classes
    }

    pub fn java_package(&self) -> Option<String> {
        let name = self.code.split(';').next()?.trim().strip_prefix("package")?;
        Some(name.split_whitespace().collect())
    }

    /// Returns the name of the public top-level class. `javac` requires the file to have that name.
    pub fn public_class(&self) -> Option<String> {
        let mut classes = self.java_classes().into_iter();
        classes.find(|class| class.is_public && !class.name.contains('$')).map(|class| class.name)
    }
}
