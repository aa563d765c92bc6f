//! Bubblewrap, around a user's command or a model's code.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// What an interpreter needs of the system. Those that are absent are passed over.
const SYSTEM: [&str; 9] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/R",
    "/etc/fonts",
];
/// Up to 8 GiB of data in memory, and files of up to 1 GiB.
const LIMITED: &str = "ulimit -d 8388608; ulimit -f 2097152; exec \"$@\"";

/// The folders of the user's own Python and R, which hold their packages, with the programs' first.
static INTERPRETERS: LazyLock<[Vec<PathBuf>; 2]> = LazyLock::new(|| {
    let python = "import sys,os,site; print(os.path.dirname(sys.executable), sys.prefix, \
                  sys.base_prefix, site.getusersitepackages(), sep='\\n')";
    let r = "cat(R.home('bin'), R.home(), .libPaths(), sep='\\n')";
    [("python3", "-c", python), ("Rscript", "-e", r)].map(|(program, flag, code)| {
        let output = Command::new(program).args([flag, code]).output().map(|own| own.stdout);
        let output = String::from_utf8_lossy(&output.unwrap_or_default()).into_owned();
        output.lines().map(PathBuf::from).collect()
    })
});

pub struct Sandbox {
    program: PathBuf,
    hidden: Vec<PathBuf>,
}

/// Whether there is a sandbox that works, or why not.
pub fn sandbox() -> Result<(), String> {
    Sandbox::find([]).map(drop)
}

impl Sandbox {
    /// The sandbox that hides these folders, or why there is none.
    pub fn find(hidden: impl Into<Vec<PathBuf>>) -> Result<Self, String> {
        let program = which::which("bwrap").map_err(|_| "bubblewrap is not installed")?;
        let own = Self { program, hidden: hidden.into() };
        let mut trial = own.start();
        let tried = trial
            .args(["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"])
            .output();
        match tried {
            Ok(output) if output.status.success() => Ok(own),
            Ok(output) => Err(format!(
                "bubblewrap fails here ({})",
                String::from_utf8_lossy(&output.stderr).trim()
            )),
            Err(error) => Err(format!("bubblewrap fails here ({error})")),
        }
    }

    fn start(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["--die-with-parent", "--new-session", "--cap-drop", "ALL"]);
        command
    }

    fn hide<'a>(command: &mut Command, folders: impl IntoIterator<Item = &'a PathBuf>) {
        for folder in folders {
            command.arg("--tmpfs").arg(folder);
        }
    }

    /// A user's command keeps its files and its network, but for the keys and the runs.
    pub fn for_command(&self, program: &str) -> Command {
        let mut command = self.start();
        command.args([
            "--unshare-user",
            "--unshare-pid",
            "--dev-bind",
            "/",
            "/",
            "--proc",
            "/proc",
        ]);
        Self::hide(&mut command, &self.hidden);
        command.args(["--", program]);
        command
    }

    /// A model's code sees the interpreters and its task, and has no network and no variables.
    pub fn for_code(&self, program: &str, task: &Path) -> Command {
        let mut command = self.start();
        command.env_clear().args([
            "--unshare-all",
            "--proc",
            "/proc",
            "--dev",
            "/dev",
            "--tmpfs",
            "/tmp",
        ]);
        let own = INTERPRETERS.iter().flatten().map(PathBuf::as_path);
        // A prefix that is a home or the root would show far more than an interpreter.
        let own = own.filter(|own| std::env::home_dir().is_none_or(|home| !home.starts_with(own)));
        let shown: Vec<&Path> = SYSTEM.iter().map(Path::new).chain(own).collect();
        for folder in &shown {
            command.arg("--ro-bind-try").args([folder, folder]);
        }
        let is_shown = |secret: &&PathBuf| {
            shown
                .iter()
                .filter_map(|own| own.canonicalize().ok())
                .any(|own| secret.starts_with(own))
        };
        Self::hide(&mut command, self.hidden.iter().filter(is_shown));
        let joined = |folders: Vec<&Path>| std::env::join_paths(folders).unwrap_or_default();
        let [python, r] = INTERPRETERS.each_ref().map(|own| own.iter().map(PathBuf::as_path));
        let programs = python.clone().take(1).chain(r.clone().take(1));
        command.env("PATH", joined(programs.chain(["/usr/bin", "/bin"].map(Path::new)).collect()));
        command
            .env("PYTHONPATH", joined(python.skip(3).collect()))
            .env("R_LIBS", joined(r.skip(2).collect()));
        command.envs([("HOME", "/tmp"), ("LANG", "C.UTF-8")]);
        command.arg("--bind").arg(task).args(["/task", "--chdir", "/task"]);
        command.args(["--", "/bin/sh", "-c", LIMITED, "sh", program]);
        command
    }
}
