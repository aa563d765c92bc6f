//! What an operation may use: files, threads, and someone to tell of its progress.

mod files;

use crate::Error;
use crate::root::Root;
use equipoise_llm::{Allowance, Client, Environment, Settings};
use equipoise_numerics::monte_carlo::{Unwatched, Watcher};
use equipoise_registry::Store;
use equipoise_risk::Model;
use equipoise_services::Access;
use equipoise_trial::{Date, Problem, When};
use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MOST_THREADS: usize = 1024;
const STORE: &str = "store.sqlite";
const LARGEST_MODEL: usize = 1 << 28;

/// Shows a question to a person, and returns their answer; `None` if they have gone.
pub type Asker = Arc<dyn Fn(&str) -> Option<String> + Send + Sync>;

/// The surroundings in which an operation runs. By default it may read any file, uses every core,
/// and is not watched.
#[derive(Clone)]
pub struct Context {
    threads: Option<NonZeroUsize>,
    watcher: Arc<dyn Watcher + Send>,
    asker: Option<Asker>,
    root: Option<Root>,
    store: Option<PathBuf>,
    held: Vec<(PathBuf, Arc<[u8]>)>,
    /// It has no store, no network and no language model.
    is_alone: bool,
    is_discreet: bool,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            threads: None,
            watcher: Arc::new(Unwatched),
            asker: None,
            root: None,
            store: None,
            held: Vec::new(),
            is_alone: false,
            is_discreet: false,
        }
    }
}

impl Context {
    /// Uses this many threads. Results do not depend on it.
    #[must_use]
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Tells `watcher` of progress, and stops when it asks.
    #[must_use]
    pub fn with_watcher(self, watcher: Arc<dyn Watcher + Send>) -> Self {
        Self { watcher, ..self }
    }

    pub(crate) fn with_asker(self, asker: Asker) -> Self {
        Self { asker: Some(asker), ..self }
    }

    /// Uses no file outside this folder, from which relative paths then start. The store and the
    /// caches are then kept in it, and a request may choose no more of a language model than its name.
    pub fn within_root(self, folder: &Path) -> Result<Self, Error> {
        Ok(Self { root: Some(Root::new(folder)?), ..self })
    }

    /// Uses this store where a request names none. It need not be under the root.
    #[must_use]
    pub fn with_store(self, store: &Path) -> Self {
        Self { store: Some(store.to_owned()), ..self }
    }

    /// Lets a request name a table that is only in memory, by this path.
    #[must_use]
    pub fn with_file(mut self, path: impl Into<PathBuf>, bytes: &[u8]) -> Self {
        self.held.push((path.into(), bytes.into()));
        self
    }

    /// Keeps the cells of patients' tables out of messages and results.
    #[must_use]
    pub fn discreet(self) -> Self {
        Self { is_discreet: true, ..self }
    }

    /// Leaves an operation nothing but its inputs.
    pub(crate) fn alone(self) -> Self {
        Self { is_alone: true, ..self }
    }

    /// For operations that another one runs, on the threads that it already has.
    pub(crate) fn nested(self) -> Self {
        Self { threads: None, watcher: Arc::new(Unwatched), ..self }
    }

    pub(crate) fn asker(&self) -> Option<&Asker> {
        self.asker.as_ref()
    }

    /// The date in UTC.
    pub(crate) fn today(&self) -> Date {
        let elapsed = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        Date::of_day((elapsed.as_secs() / 86_400) as f64)
    }

    /// The same, as a registry's date.
    pub(crate) fn day(&self) -> Result<When, Problem> {
        self.today().to_string().parse()
    }

    /// Reports the progress of questions to a language model, and says whether to go on.
    pub(crate) fn asking(&self, done: usize, total: usize) -> bool {
        if done == 0 {
            self.watcher.begin(total as u64);
            self.watcher.count_in("questions to the model");
        } else {
            self.watcher.advance(1);
        }
        !self.watcher.cancelled()
    }

    pub(crate) fn watcher(&self) -> &dyn Watcher {
        &*self.watcher
    }

    /// The language model that a request, the environment or the user's config file names. This and
    /// [`Context::access`] are an operation's only ways to the network.
    pub(crate) fn model(&self, settings: &Settings) -> Result<Option<Client>, Error> {
        self.model_within(Allowance::default(), settings)
    }

    /// The same, for a job with an allowance of its own.
    pub(crate) fn model_within(
        &self,
        allowance: Allowance,
        settings: &Settings,
    ) -> Result<Option<Client>, Error> {
        if self.is_alone {
            return Ok(None);
        }
        let settings = match &self.root {
            None => settings.clone(),
            Some(root) => {
                let own = Settings { name: settings.name.clone(), ..Settings::default() };
                if own != *settings {
                    let mend = "Give only `name`. The rest is set where the server is started.";
                    return Err(Problem::new("model", "a request may not set this", mend).into());
                }
                Settings { cache: Some(root.state("replies")?), ..own }
            }
        };
        Ok(Client::within(allowance, &settings, &Environment::of_process())?)
    }

    /// The way to the public services, as the environment sets it.
    pub(crate) fn access(&self, offline: bool) -> Access {
        let environment = Environment::of_process();
        let variable = |name| Some((name, environment.get(name)?.to_owned()));
        let cache = match &self.root {
            Some(root) => root.state("services").ok(),
            None => environment
                .folder("XDG_CACHE_HOME", "LOCALAPPDATA", ".cache")
                .map(|own| own.join("services")),
        };
        let is_set = |value: &str| !matches!(&*value.to_lowercase(), "0" | "no" | "false");
        Access {
            variables: Access::VARIABLES.into_iter().filter_map(variable).collect(),
            cache: cache.filter(|_| !self.is_alone),
            offline: offline
                || self.is_alone
                || environment.get("EQUIPOISE_OFFLINE").is_some_and(is_set),
        }
    }

    /// The store that a request or the environment names, or else the user's own.
    pub(crate) fn store(&self, named: Option<&Path>) -> Result<Store, Error> {
        Ok(Store::open(&self.store_path(named)?)?)
    }

    pub(crate) fn store_path(&self, named: Option<&Path>) -> Result<PathBuf, Error> {
        let environment = Environment::of_process();
        let usual = environment.folder("XDG_DATA_HOME", "LOCALAPPDATA", ".local/share");
        if self.is_alone {
            return Err(Problem::new(
                "--store",
                "there is no store here",
                "Give the trial itself.",
            )
            .into());
        }
        let named =
            named.map(|own| self.locate(own)).transpose().map_err(|own| own.at("--store"))?;
        let named =
            named.or(self.store.clone()).or(environment.get("EQUIPOISE_STORE").map(PathBuf::from));
        let path = match &self.root {
            Some(root) if named.is_none() => Some(root.state(STORE)?),
            _ => named.or(usual.map(|folder| folder.join(STORE))),
        };
        let homeless = || Problem::new("--store", "there is no home folder", "Name a file.");
        Ok(path.ok_or_else(homeless)?)
    }

    /// The risk model in a file, or else the default one.
    pub(crate) fn risk_model(&self, path: Option<&Path>) -> Result<Cow<'static, Model>, Problem> {
        let Some(path) = path else { return Model::embedded().map(Cow::Borrowed) };
        let model =
            self.read(path, LARGEST_MODEL, "Check the path.").and_then(|own| Model::read(&own));
        model.map(Cow::Owned).map_err(|problem| problem.at("--risk-model"))
    }

    /// Runs `work` on this context's threads.
    pub(crate) fn install<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        match self.threads.map(NonZeroUsize::get) {
            None => work(),
            Some(threads @ ..=MOST_THREADS) => {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
                pool.map_err(|error| {
                    Error::Failed(format!("cannot start {threads} threads: {error}"))
                })?
                .install(work)
            }
            Some(threads) => Err(Problem::new(
                "--threads",
                format!("{threads} threads are too many"),
                format!("Use at most {MOST_THREADS}."),
            )
            .into()),
        }
    }
}
