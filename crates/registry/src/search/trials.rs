//! Finding trials by their words and their fields.

use super::words::query;
use super::{Found, Order, Search};
use crate::store::day;
use crate::{Error, Outline, Store};
use equipoise_records::Filter;
use equipoise_trial::wording::name_of;
use itertools::Itertools;
use std::cmp::Reverse;

/// The most matches that BM25 ranks in the time that a search may take.
const MOST_RANKED: usize = 40_000;

/// The filter's tests of the `trial` table. They hold only this program's own names and numbers.
fn tests(filter: &Filter) -> String {
    let statuses = filter.status.iter().filter_map(name_of).map(|own| format!("'{own}'")).join(",");
    let phases = filter.phases().iter().fold(0, |bits, number| bits | 1 << number);
    let tests = [
        Some("1".to_owned()),
        (!statuses.is_empty()).then(|| format!("status IN ({statuses})")),
        (phases > 0).then(|| format!("phases & {phases}")),
        name_of(filter.kind).map(|kind| format!("kind = '{kind}'")),
        filter.started_from.map(|from| format!("start_last >= {}", day(from.first()))),
        filter.started_to.map(|to| format!("start_first <= {}", day(to.last()))),
    ];
    tests.into_iter().flatten().join(" AND ")
}

/// The ids of the trials that match a query, in order.
fn matching(store: &Store, query: &str) -> rusqlite::Result<Vec<i64>> {
    let sql = "SELECT rowid FROM trial_text WHERE trial_text MATCH ? ORDER BY rowid";
    store.connection.prepare_cached(sql)?.query_map([query], |row| row.get(0))?.collect()
}

/// The id and the start of each trial that passes the filter, among `ids` if there are any.
fn passing(store: &Store, filter: &Filter, ids: Option<&[i64]>) -> Result<Vec<(i64, i64)>, Error> {
    let sql = format!("SELECT id, coalesce(start_first, 0) FROM trial WHERE {}", tests(filter));
    let pair = |row: &rusqlite::Row| Ok((row.get(0)?, row.get(1)?));
    let mut passed = Vec::new();
    if let Some(few) = ids.filter(|ids| ids.len() <= MOST_RANKED) {
        let sql = format!("{sql} AND id IN (SELECT value FROM json_each(?))");
        for own in store.connection.prepare(&sql)?.query_map([serde_json::to_string(few)?], pair)? {
            passed.push(own?);
        }
        return Ok(passed);
    }
    let mut wanted = ids.map(|ids| ids.iter().peekable());
    for own in store.connection.prepare(&format!("{sql} ORDER BY id"))?.query_map([], pair)? {
        let (id, start) = own?;
        let is_wanted = wanted.as_mut().is_none_or(|ids| {
            while ids.next_if(|&&own| own < id).is_some() {}
            ids.peek() == Some(&&id)
        });
        passed.extend(is_wanted.then_some((id, start)));
    }
    Ok(passed)
}

pub fn find(store: &Store, search: &Search) -> Result<Found, Error> {
    let filter = &search.filter;
    let mut parts = Vec::from_iter(query("words", &search.words)?);
    for (flag, columns, words) in [
        ("--condition", "{condition title}", &filter.condition),
        ("--intervention", "{intervention title}", &filter.intervention),
        ("--sponsor", "sponsor", &filter.sponsor),
    ] {
        let own = query(flag, words.as_deref().unwrap_or_default())?;
        parts.extend(own.map(|own| format!("({columns}: {own})")));
    }
    let all = parts.join(" AND ");
    let ids = (!all.is_empty()).then(|| matching(store, &all)).transpose()?;
    let passed = passing(store, filter, ids.as_deref())?;

    let (total, wanted) = (passed.len(), search.skip as usize + search.limit as usize);
    let (order, best): (Order, Vec<i64>) = if ids.is_some() && total <= MOST_RANKED {
        // The plus keeps SQLite from running the full-text query again for each id.
        let sql = "SELECT rowid FROM trial_text
                   WHERE trial_text MATCH ?1 AND +rowid IN (SELECT value FROM json_each(?2))
                   ORDER BY bm25(trial_text, 5.0, 5.0, 5.0, 2.0, 1.0), rowid LIMIT ?3";
        let ids = serde_json::to_string(&passed.iter().map(|own| own.0).collect_vec())?;
        let mut select = store.connection.prepare(sql)?;
        let best = select.query_map((&all, ids, wanted as i64), |row| row.get(0))?;
        (Order::Relevance, best.collect::<Result<_, _>>()?)
    } else {
        let (order, headed) = match query("words", &search.words)? {
            Some(own) => (
                Order::Field,
                matching(store, &format!("{{title condition intervention}}: {own}"))?,
            ),
            None => (Order::Start, Vec::new()),
        };
        let rank = |(id, start)| (headed.binary_search(&id).is_err(), Reverse(start), id);
        (
            order,
            passed.into_iter().map(rank).k_smallest(wanted.min(total)).map(|own| own.2).collect(),
        )
    };
    let shown = best.into_iter().skip(search.skip as usize);
    let trials =
        shown.map(|id| Ok(Outline::from(&store.record(id)?))).collect::<Result<_, Error>>()?;
    Ok(Found { total: total as u32, order, trials, ..Found::default() })
}
