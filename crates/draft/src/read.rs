//! Reads one paper's text and figures, and picks the panel that shows the endpoint.

use crate::Folder;
use crate::gather::{Bundle, shown};
use equipoise_figures::result::Panel;
use equipoise_figures::{Error, WITHOUT_TESSERACT, digitize};
use equipoise_numerics::monte_carlo::{Cancelled, Watcher};
use equipoise_papers::result::Extraction;
use equipoise_papers::{Paper, endpoints_in, extract, extract_with_model};
use equipoise_trial::Problem;
use equipoise_trial::wording::series;
use itertools::Itertools;
use std::cmp::Reverse;
use std::path::Path;

/// What was read of a paper.
#[derive(Default)]
pub struct Reading {
    pub text: Option<Extraction>,
    /// The panel of the endpoint, and where it is.
    pub panel: Option<(Panel, String)>,
    /// Why each file that was not read was not.
    pub failures: Vec<String>,
    pub checks: Vec<String>,
}

/// Passes on only the wish to stop, so that progress is counted in papers.
struct Quiet<'a>(&'a dyn Watcher);

impl Watcher for Quiet<'_> {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}

fn failure(path: &Path, Problem { cause, mend, .. }: Problem) -> String {
    format!("{}: {cause}. {mend}", shown(path))
}

/// How surely a panel shows an endpoint: 2 if its axis says so, 1 if only its caption does, and 0
/// if nothing names any. An axis that says just "survival" leaves it to the caption.
fn aptness(panel: &Panel, endpoint: &str) -> Option<u8> {
    let title = panel.title.clone().unwrap_or_default();
    let by_caption = endpoints_in(panel.caption.as_deref().unwrap_or_default());
    let is_bare = !title.to_lowercase().contains("overall") && !title.contains("OS");
    let mut by_title = endpoints_in(&title);
    by_title.retain(|name| !(*name == "overall survival" && is_bare));
    match (&by_title[..], &by_caption[..]) {
        ([], []) => Some(0),
        ([], named) => named.contains(&endpoint).then_some(u8::from(named.iter().all_equal())),
        (named, _) => named.contains(&endpoint).then_some(2),
    }
}

fn patients(panel: &Panel) -> u64 {
    panel.arms.iter().filter_map(|arm| arm.patients).map(u64::from).sum()
}

impl Reading {
    fn read_text(&mut self, path: &Path, folder: &Folder<'_>, watcher: &dyn Watcher) {
        let paper =
            (folder.open)(path).and_then(|bytes| Paper::read(&bytes).map_err(Problem::from));
        let paper = match paper {
            Ok(paper) => paper,
            Err(problem) => return self.failures.push(failure(path, problem)),
        };
        let asked =
            folder.model.map(|own| extract_with_model(&paper, own, &|_, _| !watcher.cancelled()));
        if let Some(Err(error)) = &asked {
            self.checks.push(format!("Only the rules read it, as the model failed: {error}"));
        }
        self.text = Some(asked.and_then(Result::ok).unwrap_or_else(|| extract(&paper)));
    }

    /// The whole caption of a picture, or of a panel whose caption starts with a figure's label.
    fn caption(&self, path: &Path, panel: &Panel) -> Option<String> {
        let stem = path.file_stem()?.to_str()?;
        let number = |text: &str| {
            text.split(|own: char| !own.is_numeric()).find_map(|own| own.parse::<u32>().ok())
        };
        let own = self.text.as_ref()?.figures.iter().find(|figure| {
            let is_named =
                |name: &String| name == stem || Path::new(name).file_name() == path.file_name();
            let label = panel.caption.as_deref().and_then(number);
            figure.graphics.iter().any(is_named)
                || (label.is_some() && label == number(&figure.label))
        })?;
        Some(format!("{}. {}", own.label, own.caption))
    }

    fn choose(&mut self, panels: Vec<(Panel, String)>, endpoint: &str) {
        let apt = panels.into_iter().filter(|own| own.0.arms.len() > 1);
        let apt = apt.filter_map(|own| Some((aptness(&own.0, endpoint)?, own)));
        // A subgroup has fewer patients than its trial.
        let mut apt =
            apt.sorted_by_key(|(sure, own)| Reverse((*sure > 0, patients(&own.0), *sure)));
        let Some((sure, (mut panel, place))) = apt.next() else { return };
        let others = apt.filter(|own| own.0 > 0 || sure == 0).map(|own| own.1.1).collect_vec();
        if !others.is_empty() {
            self.checks.push(format!(
                "Of the panels that may show {endpoint}, {place} has most patients. See also {}.",
                series(others)
            ));
        }
        if sure == 0 {
            panel.flagged = true;
            panel.doubts.push(format!("Nothing says that it shows {endpoint}."));
        }
        self.panel = Some((panel, place));
    }
}

pub fn read(
    bundle: &Bundle<'_>,
    folder: &Folder<'_>,
    watcher: &dyn Watcher,
) -> Result<Reading, Cancelled> {
    let (mut reading, mut panels) = (Reading::default(), Vec::new());
    for path in bundle.jats.into_iter().chain(bundle.pdf) {
        if reading.text.is_none() {
            reading.read_text(path, folder, watcher);
        }
    }
    for path in bundle.files().filter(|&path| Some(path) != bundle.jats) {
        let bytes = (folder.open)(path).map_err(Error::Input);
        match bytes.and_then(|bytes| digitize(&bytes, None, &Quiet(watcher))) {
            Ok(found) => panels.extend(found.panels.into_iter().map(|mut panel| {
                panel.caption = reading.caption(path, &panel).or(panel.caption.take());
                let page = panel.page.map(|page| format!(", page {page}")).unwrap_or_default();
                let place = format!("panel {} of {}{page}", panel.name, shown(path));
                (panel, place)
            })),
            Err(Error::NoCurve) => {}
            Err(Error::Cancelled(cancelled)) => return Err(cancelled),
            Err(Error::Input(own) | Error::Correction(own)) => {
                reading.failures.push(failure(path, own))
            }
            Err(Error::Tesseract(error)) => {
                reading
                    .failures
                    .push(failure(path, Problem::value(error.to_string(), WITHOUT_TESSERACT)));
            }
        }
    }
    reading.failures.dedup_by(|a, b| a.split(':').next() == b.split(':').next());
    reading.choose(panels, folder.endpoint);
    if watcher.cancelled() { Err(Cancelled) } else { Ok(reading) }
}
