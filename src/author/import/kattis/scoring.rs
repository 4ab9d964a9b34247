//! Turns the groups of a scoring problem into weighted tests, so that a program gets Kattis's score.

use std::path::{Path, PathBuf};

use yaml_rust2::Yaml;

use super::{copy_cases, entries, group, is_part_of_a_case, name, words};
use crate::author::import::yaml::number;
use crate::author::import::{Import, check_count, files_in};
use crate::course::Scoring;
use crate::course::schema::TestJson;
use crate::course::shapes::TextOr;
use crate::input::InputError;

/// Only the legacy format has these settings.
const LEGACY_KEYS: [&str; 3] = ["accept_score", "grader_flags", "on_reject"];
/// A link can make folders seem to nest for ever.
const MAX_DEPTH: usize = 16;

/// Cases that earn points together.
struct Part {
    folder: PathBuf,
    /// Without this, only the cases that lie directly in the folder belong to it.
    has_subfolders: bool,
    points: f64,
    scoring: Scoring,
    /// The folders whose cases have to pass too.
    required: Vec<PathBuf>,
}

impl Part {
    fn whole(folder: &Path, points: f64, scoring: Scoring) -> Self {
        Self { folder: folder.into(), has_subfolders: true, points, scoring, required: Vec::new() }
    }
}

pub fn add_tests(data: &Path, is_legacy: bool, import: &mut Import) -> Result<(), InputError> {
    let (sample, secret) = (data.join("sample"), data.join("secret"));
    // Some packages name a newer version, and still have the legacy settings.
    let mut keys = Vec::new();
    for folder in [data.into(), secret.clone()].into_iter().chain(subfolders(&secret)) {
        let settings = group(&folder)?.into_hash().unwrap_or_default();
        keys.extend(settings.into_iter().filter_map(|(key, _)| key.into_string()));
    }
    let has_any = |known: &[&str]| keys.iter().any(|key| known.contains(&&**key));
    let is_legacy = has_any(&LEGACY_KEYS) || is_legacy && !has_any(&["max_score", "scoring"]);

    let mut sample_part = Part::whole(&sample, 0.0, Scoring::Each);
    let parts = if is_legacy {
        let top = Legacy::default().inside(data)?;
        let is_scored = top.inside(&sample)?.accept_score.is_some() && !top.has("ignore_sample");
        if is_scored && sample.is_dir() {
            let parts = top.parts(&sample, 0, import)?;
            sample_part.points = parts.iter().map(|part| part.points).sum();
            sample_part.scoring = parts.first().map_or(Scoring::Each, |part| part.scoring);
        } else if !top.has("ignore_sample") {
            import.remark("The samples earn nothing here. Kattis gives 1 for each, unless the package says otherwise.");
        }
        top.parts(&secret, 0, import)?
    } else {
        current_parts(data, import)?
    };
    check_count(parts.len(), data)?;

    let total = sample_part.points + parts.iter().map(|part| part.points).sum::<f64>();
    import.course.scale = Some(tidy(total)).filter(|total| *total > 0.0);
    if let cases @ Some(_) = copy_cases(import, &sample, "sample") {
        let (weight, score) = (Some(tidy(sample_part.points)), Some(sample_part.scoring));
        import.add_test("sample", TestJson { weight, score, cases, ..TestJson::default() });
    }
    for part in parts {
        add_secret_test(&part, &secret, import);
    }
    Ok(())
}

fn add_secret_test(part: &Part, secret: &Path, import: &mut Import) {
    let inside = part.folder.strip_prefix(secret).unwrap_or(&part.folder).display().to_string();
    let name = if inside.is_empty() { "secret".into() } else { inside.replace('/', "-") };
    let to = format!("secret/{name}");
    for (path, file) in files_in(&part.folder) {
        let top = path.iter().next().unwrap_or_default().to_string_lossy();
        let is_own = part.has_subfolders || path.iter().count() == 1 || top.ends_with(".files");
        if is_own && is_part_of_a_case(&path) {
            import.copy(&file, &format!("{to}/{}", path.display()));
        }
    }
    for folder in &part.required {
        copy_cases(import, folder, &format!("{to}/required-{}", super::name(folder)));
    }
    let test = TestJson {
        weight: Some(tidy(part.points)),
        score: Some(part.scoring),
        hidden: true,
        cases: Some(TextOr::Text(to)),
        ..TestJson::default()
    };
    import.add_test(&name, test);
}

fn tidy(points: f64) -> f64 {
    (points * 1e9).round() / 1e9
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let has_cases = |it: &PathBuf| files_in(it).iter().any(|(path, _)| is_an_input(path));
    let is_a_group = |it: &PathBuf| it.is_dir() && !name(it).ends_with(".files") && has_cases(it);
    entries(folder).into_iter().filter(is_a_group).collect()
}

fn is_an_input(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "in")
}

/// The legacy format's settings, which each folder inherits from the one above.
#[derive(Clone, Default)]
struct Legacy {
    accept_score: Option<f64>,
    goes_on_after_a_failure: bool,
    flags: Vec<String>,
}

impl Legacy {
    fn inside(&self, folder: &Path) -> Result<Self, InputError> {
        let (own, mut settings) = (group(folder)?, self.clone());
        let accept_score = words(&own["accept_score"]).first().and_then(|it| it.parse().ok());
        settings.accept_score = accept_score.or(self.accept_score);
        if let Some(on_reject) = own["on_reject"].as_str() {
            settings.goes_on_after_a_failure = on_reject == "continue";
        }
        if !own["grader_flags"].is_badvalue() {
            settings.flags = words(&own["grader_flags"]);
        }
        Ok(settings)
    }

    fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|it| it == flag)
    }

    /// The parts of a folder inside the one that has these settings.
    fn parts(
        &self,
        folder: &Path,
        depth: usize,
        import: &mut Import,
    ) -> Result<Vec<Part>, InputError> {
        if depth > MAX_DEPTH {
            let cause = format!("has groups over {MAX_DEPTH} levels deep");
            return Err(InputError::new(folder, cause, "remove a link that leads in a circle"));
        }
        let (own, label) = (self.inside(folder)?, name(folder));
        if group(folder)?["grading"].as_str() == Some("custom") {
            import.leave_out(&format!("the grader of `{label}`"), "its scores are added up");
        }
        let cases = entries(folder).iter().filter(|path| is_an_input(path)).count();
        let per_case = own.accept_score.unwrap_or(1.0);
        let mut full_scores = vec![per_case; cases];
        let mut parts = Vec::new();
        for subfolder in subfolders(folder) {
            let inner = own.parts(&subfolder, depth + 1, import)?;
            full_scores.push(inner.iter().map(|part| part.points).sum());
            parts.extend(inner);
        }
        let has_groups = !parts.is_empty();
        let keeps_partial_score = own.has("always_accept") || own.has("accept_if_any_accepted");
        if cases > 0 {
            let counts_each = own.goes_on_after_a_failure || keeps_partial_score;
            let scoring = if counts_each { Scoring::Each } else { Scoring::All };
            let loose = Part::whole(folder, per_case * cases as f64, scoring);
            parts.insert(0, Part { has_subfolders: false, ..loose });
        }

        let mut modes =
            own.flags.iter().filter(|it| ["sum", "avg", "min", "max"].contains(&&***it));
        let full = match modes.next_back().map_or("sum", String::as_str) {
            "min" => {
                let least = full_scores.into_iter().reduce(f64::min);
                return Ok(Vec::from_iter(least.map(|it| Part::whole(folder, it, Scoring::All))));
            }
            "max" => {
                import.leave_out(&format!("the `max` of `{label}`"), "its parts share the points");
                full_scores.iter().copied().fold(0.0, f64::max)
            }
            "avg" => full_scores.iter().sum::<f64>() / full_scores.len() as f64,
            _ => full_scores.iter().sum(),
        };
        if !own.goes_on_after_a_failure && (has_groups || keeps_partial_score) {
            import.remark(format!(
                "Kattis stops at the first failure in `{label}`. Here what comes after it still earns points."
            ));
        }
        let sum: f64 = parts.iter().map(|part| part.points).sum();
        for part in parts.iter_mut().filter(|_| sum > 0.0) {
            part.points *= full / sum;
        }
        Ok(parts)
    }
}

/// In the current format, only a folder with a file of settings is a group.
fn current_parts(data: &Path, import: &mut Import) -> Result<Vec<Part>, InputError> {
    let secret = data.join("secret");
    let top = group(&secret)?;
    let has_settings = |folder: &PathBuf| {
        ["test_group.yaml", "testdata.yaml"].iter().any(|file| folder.join(file).exists())
    };
    let mut folders = subfolders(&secret);
    if !folders.iter().any(has_settings) {
        folders.clear();
    }
    let mut parts: Vec<Part> = Vec::new();
    for folder in &folders {
        let settings = group(folder)?;
        let points = max_score(&settings).unwrap_or_else(|| {
            import.leave_out(
                &format!("the score of `{}`", name(folder)),
                "it has no maximum, so its weight is 1",
            );
            1.0
        });
        let mut part = Part::whole(folder, points, scoring(&settings).unwrap_or(Scoring::All));
        for required in [words(&top["require_pass"]), words(&settings["require_pass"])].concat() {
            require(&mut part, data, &required, &parts, import);
        }
        parts.push(part);
    }
    let scoring = scoring(&top).unwrap_or(Scoring::Each);
    if !parts.is_empty() && scoring == Scoring::Each {
        return Ok(parts);
    }
    let least = parts.iter().map(|part| part.points).reduce(f64::min);
    let least = least.filter(|_| aggregation(&top) == Some("min"));
    let mut whole = Part::whole(&secret, least.or(max_score(&top)).unwrap_or(100.0), scoring);
    for required in words(&top["require_pass"]) {
        require(&mut whole, data, &required, &[], import);
    }
    Ok(vec![whole])
}

/// A test that needs all its cases can take in those of the group that it depends on.
fn require(part: &mut Part, data: &Path, required: &str, earlier: &[Part], import: &mut Import) {
    let folder = data.join(required);
    let other = earlier.iter().find(|other| other.folder == folder);
    if part.scoring == Scoring::Each || other.is_none() && required != "sample" {
        let what = format!("that `{}` needs `{required}`", name(&part.folder));
        return import.leave_out(&what, "it earns its points by itself");
    }
    part.required.extend(other.into_iter().flat_map(|other| other.required.clone()));
    part.required.push(folder);
    part.required.sort();
    part.required.dedup();
}

/// The draft of 2023 has these two settings under `scoring`.
fn max_score(settings: &Yaml) -> Option<f64> {
    number(&settings["max_score"]).or(number(&settings["scoring"]["score"]))
}

fn aggregation(settings: &Yaml) -> Option<&str> {
    settings["score_aggregation"].as_str().or(settings["scoring"]["aggregation"].as_str())
}

/// A case passes or fails, so the least of a group's scores is all or nothing too.
fn scoring(settings: &Yaml) -> Option<Scoring> {
    aggregation(settings).map(|mode| if mode == "sum" { Scoring::Each } else { Scoring::All })
}
