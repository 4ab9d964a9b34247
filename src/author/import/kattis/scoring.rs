//! Converts the test groups of a Kattis scoring problem into weighted tests, so that a program gets
//! the same score as on Kattis.

use std::path::{Path, PathBuf};

use yaml_rust2::Yaml;

use super::{copy_cases, entries, group_settings, is_part_of_a_case, name, words};
use crate::author::import::yaml::number;
use crate::author::import::{ImportedCourse, check_test_count, files_in};
use crate::course::TestScoringRule;
use crate::course::schema::TestJson;
use crate::course::shapes::StringOrCollection;
use crate::input::InputError;

/// The settings that exist only in Kattis's legacy package format.
const LEGACY_KEYS: [&str; 3] = ["accept_score", "grader_flags", "on_reject"];
/// The limit on nested test groups. Without it, a symlink loop would cause endless recursion.
const MAX_DEPTH: usize = 16;

/// A group of Kattis cases that are scored together. It becomes one test.
struct KattisTestGroup {
    folder: PathBuf,
    /// Whether the cases in subfolders belong to the group too.
    has_subfolders: bool,
    points: f64,
    scoring: TestScoringRule,
    /// The folders of other cases that must also pass for this group to earn its points.
    required: Vec<PathBuf>,
}

impl KattisTestGroup {
    fn whole(folder: &Path, points: f64, scoring: TestScoringRule) -> Self {
        Self { folder: folder.into(), has_subfolders: true, points, scoring, required: Vec::new() }
    }
}

pub fn add_tests(
    data: &Path,
    is_legacy: bool,
    import: &mut ImportedCourse,
) -> Result<(), InputError> {
    let (sample, secret) = (data.join("sample"), data.join("secret"));
    // Detect the format from the settings, because some packages declare a newer version but still
    // use the legacy settings.
    let mut keys = Vec::new();
    for folder in [data.into(), secret.clone()].into_iter().chain(subfolders(&secret)) {
        let settings = group_settings(&folder)?.into_hash().unwrap_or_default();
        keys.extend(settings.into_iter().filter_map(|(key, _)| key.into_string()));
    }
    let has_any = |known: &[&str]| keys.iter().any(|key| known.contains(&&**key));
    let is_legacy = has_any(&LEGACY_KEYS) || is_legacy && !has_any(&["max_score", "scoring"]);

    let mut sample_group = KattisTestGroup::whole(&sample, 0.0, TestScoringRule::Each);
    let groups = if is_legacy {
        let top = KattisLegacyScoringSettings::default().for_subfolder(data)?;
        let is_scored =
            top.for_subfolder(&sample)?.accept_score.is_some() && !top.has_flag("ignore_sample");
        if is_scored && sample.is_dir() {
            let groups = top.scored_groups(&sample, 0, import)?;
            sample_group.points = groups.iter().map(|group| group.points).sum();
            sample_group.scoring =
                groups.first().map_or(TestScoringRule::Each, |group| group.scoring);
        } else if !top.has_flag("ignore_sample") {
            import.remark("The samples earn nothing here. Kattis gives 1 for each, unless the package says otherwise.");
        }
        top.scored_groups(&secret, 0, import)?
    } else {
        current_format_groups(data, import)?
    };
    check_test_count(groups.len(), data)?;

    let total = sample_group.points + groups.iter().map(|group| group.points).sum::<f64>();
    import.course.scale = Some(round_points(total)).filter(|total| *total > 0.0);
    if let cases @ Some(_) = copy_cases(import, &sample, "sample") {
        let (weight, score) = (Some(round_points(sample_group.points)), Some(sample_group.scoring));
        import.add_test("sample", TestJson { weight, score, cases, ..TestJson::default() });
    }
    for group in groups {
        add_secret_test(&group, &secret, import);
    }
    Ok(())
}

fn add_secret_test(group: &KattisTestGroup, secret: &Path, import: &mut ImportedCourse) {
    let inside = group.folder.strip_prefix(secret).unwrap_or(&group.folder).display().to_string();
    let name = if inside.is_empty() { "secret".into() } else { inside.replace('/', "-") };
    let to = format!("secret/{name}");
    for (path, file) in files_in(&group.folder) {
        let top = path.iter().next().unwrap_or_default().to_string_lossy();
        let is_own = group.has_subfolders || path.iter().count() == 1 || top.ends_with(".files");
        if is_own && is_part_of_a_case(&path) {
            import.copy(&file, &format!("{to}/{}", path.display()));
        }
    }
    for folder in &group.required {
        copy_cases(import, folder, &format!("{to}/required-{}", super::name(folder)));
    }
    let test = TestJson {
        weight: Some(round_points(group.points)),
        score: Some(group.scoring),
        hidden: true,
        cases: Some(StringOrCollection::Text(to)),
        ..TestJson::default()
    };
    import.add_test(&name, test);
}

fn round_points(points: f64) -> f64 {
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

/// The scoring settings of Kattis's legacy format. Each folder inherits them from its parent.
#[derive(Clone, Default)]
struct KattisLegacyScoringSettings {
    accept_score: Option<f64>,
    goes_on_after_a_failure: bool,
    flags: Vec<String>,
}

impl KattisLegacyScoringSettings {
    /// Returns the settings of a subfolder: these settings, overridden by the subfolder's own.
    fn for_subfolder(&self, folder: &Path) -> Result<Self, InputError> {
        let (own, mut settings) = (group_settings(folder)?, self.clone());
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

    fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|it| it == flag)
    }

    /// Returns the scored groups in `folder`, recursively. `self` holds the parent folder's
    /// settings.
    fn scored_groups(
        &self,
        folder: &Path,
        depth: usize,
        import: &mut ImportedCourse,
    ) -> Result<Vec<KattisTestGroup>, InputError> {
        if depth > MAX_DEPTH {
            let cause = format!("has groups over {MAX_DEPTH} levels deep");
            return Err(InputError::new(folder, cause, "remove a link that leads in a circle"));
        }
        let (own, label) = (self.for_subfolder(folder)?, name(folder));
        if group_settings(folder)?["grading"].as_str() == Some("custom") {
            import.leave_out(&format!("the grader of `{label}`"), "its scores are added up");
        }
        let cases = entries(folder).iter().filter(|path| is_an_input(path)).count();
        let per_case = own.accept_score.unwrap_or(1.0);
        let mut full_scores = vec![per_case; cases];
        let mut groups = Vec::new();
        for subfolder in subfolders(folder) {
            let inner = own.scored_groups(&subfolder, depth + 1, import)?;
            full_scores.push(inner.iter().map(|group| group.points).sum());
            groups.extend(inner);
        }
        let has_groups = !groups.is_empty();
        let keeps_partial_score =
            own.has_flag("always_accept") || own.has_flag("accept_if_any_accepted");
        if cases > 0 {
            let counts_each = own.goes_on_after_a_failure || keeps_partial_score;
            let scoring = if counts_each { TestScoringRule::Each } else { TestScoringRule::All };
            let direct_cases = KattisTestGroup::whole(folder, per_case * cases as f64, scoring);
            groups.insert(0, KattisTestGroup { has_subfolders: false, ..direct_cases });
        }

        let mut modes =
            own.flags.iter().filter(|it| ["sum", "avg", "min", "max"].contains(&&***it));
        let full = match modes.next_back().map_or("sum", String::as_str) {
            "min" => {
                let least = full_scores.into_iter().reduce(f64::min);
                return Ok(Vec::from_iter(
                    least.map(|it| KattisTestGroup::whole(folder, it, TestScoringRule::All)),
                ));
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
        let sum: f64 = groups.iter().map(|group| group.points).sum();
        for group in groups.iter_mut().filter(|_| sum > 0.0) {
            group.points *= full / sum;
        }
        Ok(groups)
    }
}

/// Returns the scored groups of a package in Kattis's current format. The subfolders of `secret`
/// count as groups only if at least one of them has a settings file.
fn current_format_groups(
    data: &Path,
    import: &mut ImportedCourse,
) -> Result<Vec<KattisTestGroup>, InputError> {
    let secret = data.join("secret");
    let top = group_settings(&secret)?;
    let has_settings = |folder: &PathBuf| {
        ["test_group.yaml", "testdata.yaml"].iter().any(|file| folder.join(file).exists())
    };
    let mut folders = subfolders(&secret);
    if !folders.iter().any(has_settings) {
        folders.clear();
    }
    let mut groups: Vec<KattisTestGroup> = Vec::new();
    for folder in &folders {
        let settings = group_settings(folder)?;
        let points = max_score(&settings).unwrap_or_else(|| {
            import.leave_out(
                &format!("the score of `{}`", name(folder)),
                "it has no maximum, so its weight is 1",
            );
            1.0
        });
        let mut group = KattisTestGroup::whole(
            folder,
            points,
            scoring(&settings).unwrap_or(TestScoringRule::All),
        );
        for required in [words(&top["require_pass"]), words(&settings["require_pass"])].concat() {
            add_requirement(&mut group, data, &required, &groups, import);
        }
        groups.push(group);
    }
    let scoring = scoring(&top).unwrap_or(TestScoringRule::Each);
    if !groups.is_empty() && scoring == TestScoringRule::Each {
        return Ok(groups);
    }
    let least = groups.iter().map(|group| group.points).reduce(f64::min);
    let least = least.filter(|_| aggregation(&top) == Some("min"));
    let mut whole =
        KattisTestGroup::whole(&secret, least.or(max_score(&top)).unwrap_or(100.0), scoring);
    for required in words(&top["require_pass"]) {
        add_requirement(&mut whole, data, &required, &[], import);
    }
    Ok(vec![whole])
}

/// Imports a Kattis `require_pass` dependency by adding the required group's cases to `group`. This
/// works only if `group` is scored all or nothing.
fn add_requirement(
    group: &mut KattisTestGroup,
    data: &Path,
    required: &str,
    earlier: &[KattisTestGroup],
    import: &mut ImportedCourse,
) {
    let folder = data.join(required);
    let other = earlier.iter().find(|other| other.folder == folder);
    if group.scoring == TestScoringRule::Each || other.is_none() && required != "sample" {
        let what = format!("that `{}` needs `{required}`", name(&group.folder));
        return import.leave_out(&what, "it earns its points by itself");
    }
    group.required.extend(other.into_iter().flat_map(|other| other.required.clone()));
    group.required.push(folder);
    group.required.sort();
    group.required.dedup();
}

/// Returns a group's maximum score. The 2023 draft of the Kattis format keeps this setting and the
/// aggregation mode under `scoring`.
fn max_score(settings: &Yaml) -> Option<f64> {
    number(&settings["max_score"]).or(number(&settings["scoring"]["score"]))
}

fn aggregation(settings: &Yaml) -> Option<&str> {
    settings["score_aggregation"].as_str().or(settings["scoring"]["aggregation"].as_str())
}

/// Maps Kattis's aggregation mode to gradekit's scoring. `sum` scores each case. `min` is all or
/// nothing, because a case can only pass or fail.
fn scoring(settings: &Yaml) -> Option<TestScoringRule> {
    aggregation(settings)
        .map(|mode| if mode == "sum" { TestScoringRule::Each } else { TestScoringRule::All })
}
