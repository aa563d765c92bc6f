//! The MCP server, the HTTP server and the workbench.
//!
//! Internal to Equipoise: only the `equipoise` crate is a public interface. Both servers are thin:
//! a [`service::Service`] runs the operations within the root and its limits, and they only carry
//! requests to it. Tokio goes no further than this crate.

mod command_line;
mod fault;
mod guide;
mod http;
mod mcp;
mod service;
mod watch;

use equipoise_operations::Error;
use service::Service;
use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::sync::Arc;

/// What either server may use.
#[derive(Debug, clap::Args)]
pub struct Confines {
    /// The only folder that requests may read and write.
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// The store; by default $EQUIPOISE_STORE, or one under the root.
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
    /// The seconds after which a request's work is stopped.
    #[arg(long, value_name = "SECONDS", default_value_t = 1800)]
    time_limit: u64,
}

/// Where HTTP is served, and to whom.
#[derive(Debug, clap::Args)]
pub struct Listening {
    /// The address to listen on. Any but loopback needs a token, in EQUIPOISE_TOKEN.
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into(), value_parser = address)]
    host: IpAddr,
    /// With 0, any free port.
    #[arg(long, default_value_t = 8750)]
    port: u16,
    /// A name by which clients may reach the server, beside localhost and its address.
    #[arg(long = "allow-host", value_name = "NAME")]
    allowed_hosts: Vec<String>,
}

fn address(text: &str) -> Result<IpAddr, std::net::AddrParseError> {
    if text == "localhost" { Ok(Ipv4Addr::LOCALHOST.into()) } else { text.parse() }
}

/// The arguments of `equipoise mcp`.
#[derive(Debug, clap::Args)]
pub struct Mcp {
    #[command(flatten)]
    confines: Confines,
    /// Serve streamable HTTP at /mcp, in place of standard input and output.
    #[arg(long)]
    http: bool,
    #[command(flatten)]
    listening: Listening,
}

/// The arguments of `equipoise serve`.
#[derive(Debug, clap::Args)]
pub struct Serve {
    #[command(flatten)]
    confines: Confines,
    #[command(flatten)]
    listening: Listening,
}

fn failed(error: impl ToString) -> Error {
    Error::Failed(error.to_string())
}

fn until_done(work: impl Future<Output = Result<(), Error>>) -> Result<(), Error> {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().enable_all().build().map_err(failed)?;
    let outcome = runtime.block_on(work);
    // No one is left to hear of work that is still running.
    runtime.shutdown_background();
    outcome
}

/// Told the address once the server is listening.
pub type Announce<'a> = &'a dyn Fn(&str);

impl Mcp {
    pub fn run(
        self,
        threads: Option<std::num::NonZeroUsize>,
        announce: Announce,
    ) -> Result<(), Error> {
        let service = &Service::new(&self.confines, threads)?;
        until_done(async {
            match self.http {
                true => http::listen(mcp::routes(service), "/mcp", &self.listening, announce).await,
                false => mcp::over_stdio(service).await,
            }
        })
    }
}

impl Serve {
    pub fn run(
        self,
        threads: Option<std::num::NonZeroUsize>,
        announce: Announce,
    ) -> Result<(), Error> {
        let service = Arc::new(Service::new(&self.confines, threads)?);
        until_done(async {
            let routes = mcp::routes(&service).merge(http::routes(service));
            http::listen(routes, "/", &self.listening, announce).await
        })
    }
}
