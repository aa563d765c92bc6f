"""An agent for the analysis suite, which always gives a risk difference by Kaplan-Meier.

It needs pandas and pyarrow:  equipoise bench run tasks --agent "python3 examples/agent.py"
"""

import json
import sys
from pathlib import Path

import pandas as pd

folder = Path(sys.argv[1])
task = json.loads((folder / "task.json").read_text())
tables = {path.stem: pd.read_parquet(path).drop_duplicates() for path in folder.glob("*.parquet")}


def rebuilt() -> pd.DataFrame:
    """The patients of a raw task, by the rules in its data.md."""
    events = tables["events"]
    counts = (events.TERM == task["endpoint"]) & (events.CERTAINTY != "possible")
    rows = tables["randomisation"].query("QUERIED == 'N'").merge(tables["disposition"])
    rows = rows.merge(events[counts].groupby("USUBJID").EVENTDT.min().reset_index(), how="left")
    dates = rows[["RANDDT", "LASTDT", "EVENTDT"]].apply(pd.to_datetime)
    end = (dates.LASTDT - dates.RANDDT).dt.days.clip(upper=task["horizon_days"])
    day = (dates.EVENTDT - dates.RANDDT).dt.days
    return rows.assign(EVENT=day <= end, DAYS=day.where(day <= end, end))


def risk(arm: pd.DataFrame) -> tuple[float, float]:
    """An arm's risk at the end of follow-up, with Greenwood's variance."""
    days = arm.groupby("DAYS").EVENT
    at_risk, events = days.size()[::-1].cumsum()[::-1], days.sum()
    survival = (1 - events / at_risk).to_numpy().prod()
    return 1 - survival, survival**2 * (events / at_risk / (at_risk - events)).sum()


patients = rebuilt() if task["is_raw"] else tables["patients"]
answer: dict[str, object] = {"patients": len(patients), "events": int(patients.EVENT.sum())}
if "ARM" in patients:
    control, treated = (risk(patients[patients.ARM == arm]) for arm in task["arms"])
    estimate, reach = treated[0] - control[0], 1.96 * (control[1] + treated[1]) ** 0.5
    answer |= {"scale": "risk-difference", "method": "kaplan-meier", "estimate": estimate}
    answer |= {"population": "as-randomised", "interval": "independent"}
    answer |= {"lower": estimate - reach, "upper": estimate + reach}
print(json.dumps(answer))
