# Written by tests/stubs.py, from the schemas of the requests.
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Protocol, TypeAlias

from ._errors import ClusterError as ClusterError
from ._errors import EquipoiseError as EquipoiseError
from ._errors import InputError as InputError
from ._result import Result as Result

class Frame(Protocol):
    def __arrow_c_stream__(self) -> object: ...

Text: TypeAlias = str | PathLike[str]
File: TypeAlias = Text | Mapping[str, str] | Frame

__version__: str

def init(
    template: Text = ...,
    *,
    list: bool = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Print a commented trial, evidence or programme file to start from."""

def evidence_digitize(
    figure: Text,
    *,
    corrections: File | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Read the survival curves of a PDF or an image, and rebuild patients."""

def evidence_extract(
    paper: File,
    *,
    model: Mapping[str, Any] | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Read a paper's arms, endpoints, results and baseline table."""

def evidence_draft(
    folder: Text,
    *,
    endpoint: Text = ...,
    control: Sequence[Text] = ...,
    model: Mapping[str, Any] | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Read a folder of papers into a draft evidence file."""

def evidence_reconstruct(
    curves: File | Sequence[File],
    *,
    at_risk: File | Sequence[File] | None = ...,
    censored: File | Sequence[File] | None = ...,
    events: Sequence[Text] = ...,
    patients: Sequence[Text] = ...,
    control: Text | None = ...,
    panel: Text | None = ...,
    scale: Literal['survival', 'survival-percent', 'incidence', 'incidence-percent'] | None = ...,
    decimal: Literal['point', 'comma'] | None = ...,
    encoding: Text | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Rebuild patients from traced survival curves and numbers at risk."""

def evidence_predict(
    evidence: File,
    *,
    draws: int | None = ...,
    no_sensitivity: bool = ...,
    seed: int = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Pool past trials, predict a new one in its own population, and size it."""

def dose_choose(
    trial: File | None = ...,
    *,
    doses: int | Text | Sequence[float | Text] | None = ...,
    window: Text | None = ...,
    accrual: Text | None = ...,
    target: float | Text | None = ...,
    patients: int | None = ...,
    protocol: File | None = ...,
    trials: int = ...,
    seed: int = ...,
    dose_finding: bool | None = ...,
    goal: Literal['mtd', 'obd'] | None = ...,
    utility: bool | None = ...,
    mtd_secondary: bool | None = ...,
    waiting: Literal['waits', 'proceeds', 'no-rule'] | None = ...,
    combination: bool | None = ...,
    levels: Text | Sequence[Text | float | Sequence[float | Text]] | None = ...,
    contour: bool | None = ...,
    prior_information: bool | None = ...,
    graded_toxicity: bool | None = ...,
    drug_class: Literal['cytotoxic', 'targeted-small-molecule', 'antibody', 'checkpoint-inhibitor', 'antibody-drug-conjugate', 't-cell-engager', 'cell-therapy', 'radiation', 'vaccine', 'other'] | None = ...,
    therapeutic_window: Literal['narrow', 'moderate', 'wide'] | None = ...,
    steepness: Literal['shallow', 'moderate', 'steep'] | None = ...,
    risk_tolerance: Literal['low', 'moderate', 'high'] | None = ...,
    model: Mapping[str, Any] | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Choose a phase I design by a decision tree, and simulate the candidates."""

def dose_simulate(
    trial: File | None = ...,
    *,
    true_dlt: Text | Sequence[Text | float | Sequence[float | Text]] | Sequence[Text | Sequence[Text | float | Sequence[float | Text]]] | None = ...,
    true_response: Text | Sequence[Text | float | Sequence[float | Text]] | Sequence[Text | Sequence[Text | float | Sequence[float | Text]]] | None = ...,
    random: int = ...,
    steepness: Literal['shallow', 'moderate', 'steep'] | None = ...,
    late: float | Text | None = ...,
    odds_ratio: float | Text | None = ...,
    trials: int | None = ...,
    exact: bool = ...,
    table: File | None = ...,
    seed: int = ...,
    design: Text | float | Sequence[Literal['3+3', 'boin', 'keyboard', 'mtpi', 'mtpi-2', 'crm', 'blrm', 'tite-boin', 'tite-crm', 'gboin', 'iboin', 'boin-comb', 'waterfall', 'boin-et', 'boin12', 'tite-boin12', 'u-boin', 'efftox', 'table']] | None = ...,
    doses: int | Text | Sequence[float | Text] | None = ...,
    unit: Text | None = ...,
    target: float | Text | None = ...,
    start: int | Text | None = ...,
    cohort_size: int | None = ...,
    cohorts: int | None = ...,
    patients: int | None = ...,
    titration: bool | None = ...,
    window: Text | None = ...,
    response_window: Text | None = ...,
    accrual: Text | None = ...,
    elimination: float | Text | None = ...,
    eliminate_from: int | None = ...,
    extra_safe: float | Text | None = ...,
    stop_at: int | None = ...,
    bound_mtd: bool | None = ...,
    select_untried: bool | None = ...,
    backfill: int | None = ...,
    backfill_without_response: bool | None = ...,
    compare_doses: int | None = ...,
    compare_patients: int | None = ...,
    deescalate: bool | None = ...,
    low_rate: float | Text | None = ...,
    high_rate: float | Text | None = ...,
    target_interval: Text | float | Sequence[float | Text] | None = ...,
    grade_scores: Text | float | Sequence[float | Text] | None = ...,
    continuous: bool | None = ...,
    most_pending: float | Text | None = ...,
    wait_at_lowest: bool | None = ...,
    pending_rule: Literal['effective', 'imputed'] | None = ...,
    skeleton: Text | float | Sequence[float | Text] | None = ...,
    prior_mtd: int | Text | None = ...,
    halfwidth: float | Text | None = ...,
    crm_model: Literal['empiric', 'logistic'] | None = ...,
    crm_intercept: float | Text | None = ...,
    crm_prior_sd: float | Text | None = ...,
    prior_patients: Text | float | Sequence[float | Text] | None = ...,
    robust_prior: bool | None = ...,
    reference_dose: float | Text | None = ...,
    blrm_prior_mean: Text | float | Sequence[float | Text] | None = ...,
    blrm_prior_sd: Text | float | Sequence[float | Text] | None = ...,
    blrm_prior_correlation: float | Text | None = ...,
    overdose_limit: float | Text | None = ...,
    bar_above_toxic: bool | None = ...,
    subtrial_cohorts: Text | float | Sequence[float | Text] | None = ...,
    min_response: float | Text | None = ...,
    futility: float | Text | None = ...,
    utilities: Text | float | Sequence[float | Text] | None = ...,
    settle_at: int | None = ...,
    first_stage: int | None = ...,
    target_response: float | Text | None = ...,
    low_response: float | Text | None = ...,
    trade_off: Text | float | Sequence[float | Text] | None = ...,
    efftox_prior_mean: Text | float | Sequence[float | Text] | None = ...,
    efftox_prior_sd: Text | float | Sequence[float | Text] | None = ...,
    facts: Mapping[str, Any] | None = ...,
    scenario: Sequence[Mapping[str, Any]] | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Compare phase I designs on the same simulated patients."""

def dose_table(
    trial: File | None = ...,
    *,
    up_to: int | None = ...,
    ahead: int | None = ...,
    outcomes: Text | None = ...,
    table: File | None = ...,
    seed: int = ...,
    design: Text | float | Sequence[Literal['3+3', 'boin', 'keyboard', 'mtpi', 'mtpi-2', 'crm', 'blrm', 'tite-boin', 'tite-crm', 'gboin', 'iboin', 'boin-comb', 'waterfall', 'boin-et', 'boin12', 'tite-boin12', 'u-boin', 'efftox', 'table']] | None = ...,
    doses: int | Text | Sequence[float | Text] | None = ...,
    unit: Text | None = ...,
    target: float | Text | None = ...,
    start: int | Text | None = ...,
    cohort_size: int | None = ...,
    cohorts: int | None = ...,
    patients: int | None = ...,
    titration: bool | None = ...,
    window: Text | None = ...,
    response_window: Text | None = ...,
    accrual: Text | None = ...,
    elimination: float | Text | None = ...,
    eliminate_from: int | None = ...,
    extra_safe: float | Text | None = ...,
    stop_at: int | None = ...,
    bound_mtd: bool | None = ...,
    select_untried: bool | None = ...,
    backfill: int | None = ...,
    backfill_without_response: bool | None = ...,
    compare_doses: int | None = ...,
    compare_patients: int | None = ...,
    deescalate: bool | None = ...,
    low_rate: float | Text | None = ...,
    high_rate: float | Text | None = ...,
    target_interval: Text | float | Sequence[float | Text] | None = ...,
    grade_scores: Text | float | Sequence[float | Text] | None = ...,
    continuous: bool | None = ...,
    most_pending: float | Text | None = ...,
    wait_at_lowest: bool | None = ...,
    pending_rule: Literal['effective', 'imputed'] | None = ...,
    skeleton: Text | float | Sequence[float | Text] | None = ...,
    prior_mtd: int | Text | None = ...,
    halfwidth: float | Text | None = ...,
    crm_model: Literal['empiric', 'logistic'] | None = ...,
    crm_intercept: float | Text | None = ...,
    crm_prior_sd: float | Text | None = ...,
    prior_patients: Text | float | Sequence[float | Text] | None = ...,
    robust_prior: bool | None = ...,
    reference_dose: float | Text | None = ...,
    blrm_prior_mean: Text | float | Sequence[float | Text] | None = ...,
    blrm_prior_sd: Text | float | Sequence[float | Text] | None = ...,
    blrm_prior_correlation: float | Text | None = ...,
    overdose_limit: float | Text | None = ...,
    bar_above_toxic: bool | None = ...,
    subtrial_cohorts: Text | float | Sequence[float | Text] | None = ...,
    min_response: float | Text | None = ...,
    futility: float | Text | None = ...,
    utilities: Text | float | Sequence[float | Text] | None = ...,
    settle_at: int | None = ...,
    first_stage: int | None = ...,
    target_response: float | Text | None = ...,
    low_response: float | Text | None = ...,
    trade_off: Text | float | Sequence[float | Text] | None = ...,
    efftox_prior_mean: Text | float | Sequence[float | Text] | None = ...,
    efftox_prior_sd: Text | float | Sequence[float | Text] | None = ...,
    facts: Mapping[str, Any] | None = ...,
    scenario: Sequence[Mapping[str, Any]] | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Print a phase I design's decision tables, pathways and protocol section."""

def dose_next(
    trial: File | None = ...,
    *,
    outcomes: Text | None = ...,
    log: File | None = ...,
    as_of: Text | None = ...,
    final: bool = ...,
    table: File | None = ...,
    seed: int = ...,
    sheet: Text | None = ...,
    date_order: Literal['day-first', 'month-first'] | None = ...,
    decimal: Literal['point', 'comma'] | None = ...,
    encoding: Text | None = ...,
    design: Text | float | Sequence[Literal['3+3', 'boin', 'keyboard', 'mtpi', 'mtpi-2', 'crm', 'blrm', 'tite-boin', 'tite-crm', 'gboin', 'iboin', 'boin-comb', 'waterfall', 'boin-et', 'boin12', 'tite-boin12', 'u-boin', 'efftox', 'table']] | None = ...,
    doses: int | Text | Sequence[float | Text] | None = ...,
    unit: Text | None = ...,
    target: float | Text | None = ...,
    start: int | Text | None = ...,
    cohort_size: int | None = ...,
    cohorts: int | None = ...,
    patients: int | None = ...,
    titration: bool | None = ...,
    window: Text | None = ...,
    response_window: Text | None = ...,
    accrual: Text | None = ...,
    elimination: float | Text | None = ...,
    eliminate_from: int | None = ...,
    extra_safe: float | Text | None = ...,
    stop_at: int | None = ...,
    bound_mtd: bool | None = ...,
    select_untried: bool | None = ...,
    backfill: int | None = ...,
    backfill_without_response: bool | None = ...,
    compare_doses: int | None = ...,
    compare_patients: int | None = ...,
    deescalate: bool | None = ...,
    low_rate: float | Text | None = ...,
    high_rate: float | Text | None = ...,
    target_interval: Text | float | Sequence[float | Text] | None = ...,
    grade_scores: Text | float | Sequence[float | Text] | None = ...,
    continuous: bool | None = ...,
    most_pending: float | Text | None = ...,
    wait_at_lowest: bool | None = ...,
    pending_rule: Literal['effective', 'imputed'] | None = ...,
    skeleton: Text | float | Sequence[float | Text] | None = ...,
    prior_mtd: int | Text | None = ...,
    halfwidth: float | Text | None = ...,
    crm_model: Literal['empiric', 'logistic'] | None = ...,
    crm_intercept: float | Text | None = ...,
    crm_prior_sd: float | Text | None = ...,
    prior_patients: Text | float | Sequence[float | Text] | None = ...,
    robust_prior: bool | None = ...,
    reference_dose: float | Text | None = ...,
    blrm_prior_mean: Text | float | Sequence[float | Text] | None = ...,
    blrm_prior_sd: Text | float | Sequence[float | Text] | None = ...,
    blrm_prior_correlation: float | Text | None = ...,
    overdose_limit: float | Text | None = ...,
    bar_above_toxic: bool | None = ...,
    subtrial_cohorts: Text | float | Sequence[float | Text] | None = ...,
    min_response: float | Text | None = ...,
    futility: float | Text | None = ...,
    utilities: Text | float | Sequence[float | Text] | None = ...,
    settle_at: int | None = ...,
    first_stage: int | None = ...,
    target_response: float | Text | None = ...,
    low_response: float | Text | None = ...,
    trade_off: Text | float | Sequence[float | Text] | None = ...,
    efftox_prior_mean: Text | float | Sequence[float | Text] | None = ...,
    efftox_prior_sd: Text | float | Sequence[float | Text] | None = ...,
    facts: Mapping[str, Any] | None = ...,
    scenario: Sequence[Mapping[str, Any]] | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Give the next dose of a running trial, or the selected one, with the reason."""

def design(
    trial: File,
    *,
    trials: int | None = ...,
    seed: int = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Size a trial, find its bounds, and check them by simulation."""

def review(
    trial: File,
    *,
    online: bool = ...,
    no_team: bool = ...,
    no_memory: bool = ...,
    risk_model: Text | None = ...,
    seed: int = ...,
    shard: Text | None = ...,
    id: Text | None = ...,
    store: Text | None = ...,
    offline: bool = ...,
    model: Mapping[str, Any] | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
    client: Any = ...,
    shards: int | None = ...,
) -> Result:
    """Find a trial's design faults, their remedies and its chance of success."""

def redesign(
    trial: File,
    *,
    failure: Literal['enrolment', 'safety', 'efficacy'] | None = ...,
    label: Sequence[File] = ...,
    successor: File | None = ...,
    online: bool = ...,
    budget: int = ...,
    reject: Sequence[int] = ...,
    no_memory: bool = ...,
    memory_at: int | None = ...,
    risk_model: Text | None = ...,
    seed: int = ...,
    id: Text | None = ...,
    store: Text | None = ...,
    offline: bool = ...,
    model: Mapping[str, Any] | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Find safe edits that make a trial likelier to succeed."""

def simulate(
    trial: File,
    *,
    trials: int = ...,
    vary: Sequence[Text] = ...,
    null: bool = ...,
    seed: int = ...,
    shard: Text | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
    client: Any = ...,
    shards: int | None = ...,
) -> Result:
    """Simulate a design under its assumptions, other scenarios and the null."""

def monitor(
    trial: File,
    *,
    endpoint: Text | None = ...,
    events: Sequence[int] = ...,
    patients: Sequence[int] = ...,
    z: Sequence[float] = ...,
    estimate: Sequence[float] = ...,
    hazard_ratio: Sequence[float] = ...,
    responses: int | None = ...,
    spending_time: Text | None = ...,
    information: Sequence[float] = ...,
    alpha_one_sided: float | None = ...,
    looks: Sequence[int] = ...,
    final: bool = ...,
    interim: bool = ...,
    months: Sequence[float] = ...,
    dates: Sequence[Text] = ...,
    enrolled: int | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Update the bounds at a look, with the outlook or the adjusted inference."""

def columns(
    data: File,
    *,
    sheet: Text | None = ...,
    date_order: Literal['day-first', 'month-first'] | None = ...,
    decimal: Literal['point', 'comma'] | None = ...,
    encoding: Text | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """List a table's columns, with the values of those that have few."""

def analyze(
    data: File,
    *,
    plan: File | None = ...,
    adsl: File | None = ...,
    adae: File | None = ...,
    reference: File | None = ...,
    sheet: Text | None = ...,
    date_order: Literal['day-first', 'month-first'] | None = ...,
    decimal: Literal['point', 'comma'] | None = ...,
    encoding: Text | None = ...,
    arm: Text | None = ...,
    control: Text | None = ...,
    treated: Text | None = ...,
    where: Sequence[Text] = ...,
    subject: Text | None = ...,
    paramcd: Text | None = ...,
    population: Text | None = ...,
    no_adam: bool = ...,
    time: Text | None = ...,
    event: Text | None = ...,
    event_value: Sequence[Text] = ...,
    competing_value: Sequence[Text] = ...,
    censor: Text | None = ...,
    start: Text | None = ...,
    time_unit: Literal['days', 'weeks', 'months', 'years'] | None = ...,
    ties: Literal['efron', 'breslow'] | None = ...,
    km_interval: Literal['log-log', 'log', 'plain'] | None = ...,
    outcome: Text | None = ...,
    outcome_value: Sequence[Text] = ...,
    outcome_type: Literal['binary', 'continuous', 'count'] | None = ...,
    exposure: Text | None = ...,
    visit: Text | None = ...,
    at_visit: Text | None = ...,
    better: Literal['higher', 'lower'] | None = ...,
    covariates: Sequence[Text] = ...,
    categorical: Sequence[Text] = ...,
    at_baseline: Sequence[Text] = ...,
    strata: Sequence[Text] = ...,
    cluster: Text | None = ...,
    entry: Text | None = ...,
    switch: Text | None = ...,
    period: Text | None = ...,
    period_length: Text | None = ...,
    adjudicated: Text | None = ...,
    validation_strata: Sequence[Text] = ...,
    observational: bool = ...,
    informative_dropout: bool = ...,
    estimand: Literal['rmst-ratio', 'risk-ratio', 'mean-difference', 'hazard-ratio', 'rmst-difference', 'risk-difference', 'standardised-risk-difference', 'subdistribution-hazard-ratio', 'odds-ratio', 'rate-ratio'] | None = ...,
    horizon: Text | float | None = ...,
    endpoint: Text | None = ...,
    reference_where: Sequence[Text] = ...,
    delta: float | None = ...,
    level: float | None = ...,
    subgroups: Sequence[Text] = ...,
    earlier_looks: Sequence[int] = ...,
    look: int | None = ...,
    alpha_one_sided: float | None = ...,
    information: Sequence[float] = ...,
    spending: Text | None = ...,
    efficacy_z: float | None = ...,
    next_power: float | None = ...,
    next_alpha_one_sided: float | None = ...,
    next_allocation: float | None = ...,
    next_event_probability: float | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Analyse patient-level data: the estimand, its checks, the estimate and the next trial."""

def programme_nominate(
    programme: File,
    data: File,
    *,
    draws: int = ...,
    seed: int = ...,
    sheet: Text | None = ...,
    date_order: Literal['day-first', 'month-first'] | None = ...,
    decimal: Literal['point', 'comma'] | None = ...,
    encoding: Text | None = ...,
    record: File | None = ...,
    amendment: Text | None = ...,
    patients: int | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Pick the candidate that an observational extract supports, or none."""

def programme_decide(
    programme: File,
    *,
    phase1: File | None = ...,
    phase2: File | None = ...,
    phase3: File | None = ...,
    candidate: Text | None = ...,
    sheet: Text | None = ...,
    date_order: Literal['day-first', 'month-first'] | None = ...,
    decimal: Literal['point', 'comma'] | None = ...,
    encoding: Text | None = ...,
    record: File | None = ...,
    amendment: Text | None = ...,
    patients: int | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Recommend advance, stop or inconclusive after a phase, and size the next."""

def registry_show(
    record: File,
    *,
    as_trial: bool = ...,
    id: Text | None = ...,
    store: Text | None = ...,
    offline: bool = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Show a registry record and its criteria, or make it a trial file."""

def registry_import(
    files: Sequence[File],
    *,
    store: Text | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Load trial records, drug labels and FDA letters into the store."""

def registry_sync(
    words: Text | None = ...,
    *,
    all: bool = ...,
    afresh: bool = ...,
    pages: int | None = ...,
    store: Text | None = ...,
    condition: Text | None = ...,
    intervention: Text | None = ...,
    sponsor: Text | None = ...,
    status: Sequence[Literal['not-yet-recruiting', 'recruiting', 'enrolling-by-invitation', 'active-not-recruiting', 'suspended', 'completed', 'terminated', 'withdrawn', 'available', 'no-longer-available', 'temporarily-not-available', 'approved-for-marketing', 'withheld', 'unknown']] = ...,
    phase: Sequence[Text | int] = ...,
    type: Literal['interventional', 'observational', 'expanded-access'] | None = ...,
    started_from: Text | None = ...,
    started_to: Text | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Fetch new and changed trials from ClinicalTrials.gov."""

def registry_search(
    words: Text | None = ...,
    *,
    in_: Literal['trials', 'letters', 'labels', 'applications'] = ...,
    limit: int = ...,
    skip: int = ...,
    store: Text | None = ...,
    condition: Text | None = ...,
    intervention: Text | None = ...,
    sponsor: Text | None = ...,
    status: Sequence[Literal['not-yet-recruiting', 'recruiting', 'enrolling-by-invitation', 'active-not-recruiting', 'suspended', 'completed', 'terminated', 'withdrawn', 'available', 'no-longer-available', 'temporarily-not-available', 'approved-for-marketing', 'withheld', 'unknown']] = ...,
    phase: Sequence[Text | int] = ...,
    type: Literal['interventional', 'observational', 'expanded-access'] | None = ...,
    started_from: Text | None = ...,
    started_to: Text | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Search the store's trials, FDA letters or drug labels."""

def registry_precedents(
    trial: File,
    *,
    limit: int = ...,
    id: Text | None = ...,
    store: Text | None = ...,
    offline: bool = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Find similar trials, how they ended, and those that compete now."""

def registry_risk(
    trial: File | None = ...,
    *,
    card: bool = ...,
    risk_model: Text | None = ...,
    id: Text | None = ...,
    store: Text | None = ...,
    offline: bool = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Estimate a trial's risks of stopping, harm, dropout and failure."""

def registry_train(
    files: Sequence[File] | None = ...,
    *,
    store: Text | None = ...,
    seed: int = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Train and test a risk model, on files or on the store."""

def registry_fda(
    collection: Literal['letters', 'labels', 'applications'],
    words: Text | None = ...,
    *,
    search: Text | None = ...,
    limit: int = ...,
    offline: bool = ...,
    store: Text | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Fetch FDA's letters, drug labels or approvals from openFDA."""

def registry_pubmed(
    words: Text,
    *,
    limit: int = ...,
    offline: bool = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Search PubMed."""

def memory_list(
    *,
    store: Text | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """List what reviews and redesigns have learnt."""

def memory_clear(
    *,
    store: Text | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Forget what reviews and redesigns have learnt."""

def bench_generate(
    suite: Literal['analysis', 'dose', 'atlas', 'programme'],
    *,
    tasks: int | None = ...,
    seed: int | None = ...,
    from_: Text | None = ...,
    conditions: Sequence[Literal['A', 'B', 'C', 'D', 'E']] = ...,
    excerpts: Text | None = ...,
    keep_leaks: bool = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Write a suite's tasks, with their keys apart."""

def bench_run(
    folder: Text,
    *,
    agent: Text,
    name: Text | None = ...,
    repeats: int = ...,
    shard: Text | None = ...,
    jobs: int | None = ...,
    time_limit: float = ...,
    max_cost: float | None = ...,
    no_sandbox: bool = ...,
    model: Mapping[str, Any] | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
    client: Any = ...,
    shards: int | None = ...,
) -> Result:
    """Run an agent on a suite's tasks, and score it."""

def bench_score(
    folder: Text = ...,
    *,
    run: Sequence[Text] = ...,
    shard: Text | None = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Score runs beside the trivial baselines, and compare them."""

def merge(
    shards: Sequence[File],
    *,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Put the shards of a simulation or of a batch of reviews together."""

def verify(
    *,
    cases: File | None = ...,
    kinds: Sequence[Text] = ...,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Check this installation against its reference cases."""

def doctor(
    *,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Say which optional parts are present, and how to get the others."""

def examples(
    *,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """List the example files, which --out writes."""

def schema(
    file: Literal['trial', 'evidence', 'prior', 'figure', 'programme'] = ...,
    *,
    out: Text | None = ...,
    threads: int | None = ...,
) -> Result:
    """Print a file's JSON Schema, for completion and checks in an editor."""
