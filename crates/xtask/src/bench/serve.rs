//! Times `serve`: what it adds to a request, how it bears many clients, and a short request beside
//! a long job.

use super::{Bench, memory_of};
use anyhow::Context as _;
use equipoise_operations::{Context, find};
use itertools::Itertools;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const CLIENTS: usize = 50;
const LOAD: Duration = Duration::from_secs(60);
const REQUESTS: usize = 200;

struct Client {
    agent: ureq::Agent,
    url: String,
}

impl Client {
    fn new(url: &str) -> Self {
        let agent = ureq::Agent::config_builder().proxy(None).build().into();
        Self { agent, url: url.to_owned() }
    }

    fn post(&self, route: &str, request: &Value) -> anyhow::Result<String> {
        let reply = self.agent.post(format!("{}v1/operations/{route}", self.url));
        Ok(reply.send(request.to_string())?.body_mut().read_to_string()?)
    }
}

fn milliseconds<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(1000.0 * start.elapsed().as_secs_f64())
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = values.into_iter().sorted_by(f64::total_cmp).collect_vec();
    values[values.len() / 2]
}

fn load(url: &str, process: u32, request: &Value) {
    let end = Instant::now() + LOAD;
    std::thread::scope(|scope| {
        let client = || {
            let own = Client::new(url);
            let each = std::iter::repeat_with(|| own.post("design", request).is_ok());
            each.take_while(|_| Instant::now() < end).collect_vec()
        };
        let clients = (0..CLIENTS).map(|_| scope.spawn(client)).collect_vec();
        let memory = (0..6).map(|_| {
            std::thread::sleep(LOAD / 6 - Duration::from_millis(20));
            format!("{:.0}", memory_of(process, "VmRSS").unwrap_or_default())
        });
        println!("MB at each ten seconds: {}.", memory.format(", "));
        let all =
            clients.into_iter().flat_map(|own| own.join().unwrap_or(vec![false])).collect_vec();
        let errors = all.iter().filter(|&&own| !own).count();
        println!("{CLIENTS} clients made {} requests, with {errors} errors.", all.len());
    });
}

fn measure(url: &str, process: u32) -> anyhow::Result<()> {
    let (client, context) = (Client::new(url), &Context::default());
    let template = |name| find("init")?.call(json!({ "template": name }), context);
    let request =
        &json!({ "trial": { "text": template("binary")?.result()["text"] }, "trials": 1000 });
    let over_http = || milliseconds(|| client.post("design", request));
    let pairs = (0..REQUESTS).map(|_| {
        Ok((milliseconds(|| Ok(find("design")?.call(request.clone(), context)?))?, over_http()?))
    });
    let (direct, served): (Vec<_>, Vec<_>) = pairs.collect::<anyhow::Result<_>>()?;
    println!(
        "A design takes {:.2} ms as a call, and {:.2} ms over HTTP.",
        median(direct),
        median(served)
    );

    load(url, process, request);
    let long = json!({ "trial": { "text": template("survival")?.result()["text"] }, "trials": 16_000_000 });
    client.post("simulate/jobs", &long)?;
    let beside: Vec<f64> = (0..REQUESTS).map(|_| over_http()).try_collect()?;
    let slowest = beside.iter().copied().fold(0.0, f64::max);
    println!(
        "Beside a long simulation it takes {:.2} ms, and {slowest:.0} ms at most.",
        median(beside)
    );
    Ok(())
}

pub fn run() -> anyhow::Result<()> {
    let bench = Bench::new()?;
    let mut command = Command::new(&bench.binary);
    command.args(["serve", "--port", "0"]).current_dir(bench.folder.path()).stderr(Stdio::piped());
    let (mut server, mut line) = (command.spawn()?, String::new());
    BufReader::new(server.stderr.take().context("the server says nothing")?)
        .read_line(&mut line)?;
    let outcome = measure(line.trim().trim_start_matches("Listening on "), server.id());
    server.kill().and_then(|()| server.wait())?;
    outcome
}
