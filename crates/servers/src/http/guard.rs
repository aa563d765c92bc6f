//! Who may call. A page on another site can reach loopback through the user's browser, by its own
//! name or by ours, so `Host` and `Origin` are checked even there.

use crate::Listening;
use crate::fault::{Fault, Kind};
use axum::extract::{Query, Request, State};
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use equipoise_operations::{Error, doors};
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use subtle::ConstantTimeEq;

const TOKEN: &str = "EQUIPOISE_TOKEN";
const COOKIE: &str = "equipoise-token=";
const SHORTEST_TOKEN: usize = 16;
/// Nothing is loaded from another host, and no script but the workbench's own files runs.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub struct Guard {
    token: Option<String>,
    is_loopback: bool,
    names: Vec<String>,
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name).map(|own| own.to_str().unwrap_or_default())
}

impl Guard {
    pub fn new(listening: &Listening) -> Result<Self, Error> {
        let (token, is_loopback) =
            (std::env::var(TOKEN).ok().filter(|own| !own.is_empty()), listening.host.is_loopback());
        let is_sound = |own: &String| {
            own.len() >= SHORTEST_TOKEN
                && own.chars().all(|c| c.is_ascii_alphanumeric() || "-._~".contains(c))
        };
        let mend = format!("Set {TOKEN} to {SHORTEST_TOKEN} or more random letters and digits.");
        match &token {
            Some(own) if !is_sound(own) => Err(doors::bad_argument(
                TOKEN,
                "this is too short, or has other characters".into(),
                &mend,
            )),
            // A proxy's name brings in callers from elsewhere, as another address does.
            None if !is_loopback || !listening.allowed_hosts.is_empty() => {
                Err(doors::bad_argument(
                    "--host",
                    "to be reached from other machines, the server needs a token".into(),
                    &mend,
                ))
            }
            _ => Ok(Self { token, is_loopback, names: listening.allowed_hosts.clone() }),
        }
    }

    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    fn is_ours(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host();
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            _ if host.contains('@') => false,
            Ok(address) if address.is_loopback() || !self.is_loopback => true,
            _ => self
                .names
                .iter()
                .map(String::as_str)
                .chain(["localhost"])
                .any(|own| own.eq_ignore_ascii_case(name)),
        }
    }

    fn is_token(&self, given: &str) -> bool {
        self.token.as_ref().is_some_and(|own| own.as_bytes().ct_eq(given.as_bytes()).into())
    }

    /// Gives a reply of its own to a browser that brings the token in its address.
    fn admit(&self, request: &Request) -> Result<Option<Response>, Fault> {
        let headers = request.headers();
        let host = text(headers, header::HOST).unwrap_or_default();
        let is_same = |origin: &str| {
            ["http", "https"]
                .iter()
                .any(|own| origin.eq_ignore_ascii_case(&format!("{own}://{host}")))
        };
        if !self.is_ours(host) {
            return Err(Fault::new(
                Kind::Forbidden,
                "the server does not go by this name",
                "Use its address, or start it with --allow-host.",
            ));
        } else if !text(headers, header::ORIGIN).is_none_or(is_same) {
            return Err(Fault::new(
                Kind::Forbidden,
                "a page of another site may not call",
                "Use the server's own pages.",
            ));
        }
        let query = Query::<HashMap<String, String>>::try_from_uri(request.uri())
            .ok()
            .filter(|_| request.uri().path() == "/");
        if let Some(token) =
            query.as_ref().and_then(|own| own.get("token")).filter(|own| self.is_token(own))
        {
            let cookie = format!("{COOKIE}{token}; HttpOnly; SameSite=Strict; Path=/");
            return Ok(Some(([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response()));
        }
        let bearer = text(headers, header::AUTHORIZATION)
            .and_then(|own| own.split_once(' '))
            .filter(|own| own.0.eq_ignore_ascii_case("bearer"));
        let cookies = text(headers, header::COOKIE)
            .into_iter()
            .flat_map(|own| own.split("; "))
            .filter_map(|own| own.strip_prefix(COOKIE));
        match self.token.is_none()
            || cookies.chain(bearer.map(|own| own.1)).any(|own| self.is_token(own))
        {
            true => Ok(None),
            false => Err(Fault::new(
                Kind::Unauthorised,
                "the token is missing or wrong",
                "Send `Authorization: Bearer TOKEN`, or open /?token=TOKEN.",
            )),
        }
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.admit(&request) {
        Ok(None) => next.run(request).await,
        Ok(Some(own)) => own,
        Err(fault) => fault.into_response(),
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

#[test]
fn only_our_own_names_are_ours() {
    let guard = Guard { token: None, is_loopback: true, names: vec!["trials.example".into()] };
    assert!(
        ["localhost:80", "127.0.0.1:1", "[::1]:2", "Trials.example"]
            .iter()
            .all(|own| guard.is_ours(own))
    );
    let others = [
        "",
        "other.example",
        "localhost.other.example",
        "127.0.0.1.other.example",
        "a@localhost",
        "192.0.2.1",
    ];
    assert!(others.iter().all(|own| !guard.is_ours(own)));
}
