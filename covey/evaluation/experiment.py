"""Several systems on several query sets, always beside the two trivial baselines."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from covey.clustering import views
from covey.errors import InputError, MissingExtraError, OptionError
from covey.evaluation.runs import Group, Run
from covey.evaluation.scoring import Outcome, Scorer
from covey.evaluation.summary import Summary
from covey.evaluation.topics import Topic
from covey.options import Options, validated

T = TypeVar("T")
Config = Mapping[str, Any]  # keywords of `covey.cluster`
System = Callable[[Topic], Outcome]

# Each gives its groups for so many results. All in Other is scored as all alone.
BASELINES: dict[str, Callable[[int], list[Group]]] = {
    "one-cluster": lambda size: [Group(indices=list(range(size)))],
    "singletons": lambda size: [],
}


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Every system's outcome for every query. A system is a configuration, a run or a baseline."""

    outcomes: Mapping[str, Mapping[str, Sequence[Outcome]]]  # by set, then by system
    configs: Mapping[str, Config]
    scorer: Scorer
    left_out: Sequence[str] = field(default=())  # what could not be scored, and why

    @property
    def systems(self) -> list[str]:
        """Their names. The first is the one that the others are tested against."""
        return list(next(iter(self.outcomes.values())))

    @property
    def problems(self) -> list[str]:
        """A line for each query that failed or was left out."""
        failures = [
            f"{name}, {_named(outcome.topic)}: {system} scores 0. {outcome.error}"
            for name, systems in self.outcomes.items()
            for system, outcomes in systems.items()
            for outcome in outcomes
            if outcome.error and system not in BASELINES
        ]
        return [*self.left_out, *failures]

    def summary(self, system: str, on: str | None = None, against: str | None = None) -> Summary:
        """A system's figures on one set or all, tested against another system or the first."""
        sets = self.outcomes.values() if on is None else [_pick(self.outcomes, on, "set")]
        return Summary(
            [_pick(each, system, "system") for each in sets],
            [_pick(each, against or self.systems[0], "system") for each in sets],
        )

    def run(self, system: str, on: str) -> Run:
        """A system's clusters for one set, to be saved. A failed query has none."""
        (outcomes,) = self.summary(system, on).outcomes
        return {outcome.topic.id: outcome.groups for outcome in outcomes if not outcome.error}

    def to_dict(self) -> dict[str, Any]:
        """The JSON shape of `covey evaluate`."""

        def scored(name: str, system: str) -> dict[str, Any]:
            queries = [outcome.to_dict() for outcome in self.outcomes[name][system]]
            failed = [query["topic"] for query in queries if query["error"]]
            return {**self.summary(system, name).to_dict(), "failed": failed, "queries": queries}

        def by_set(systems: Iterable[str]) -> dict[str, Any]:
            return {name: {each: scored(name, each) for each in systems} for name in self.outcomes}

        return {
            "sets": by_set([system for system in self.systems if system not in BASELINES]),
            "baselines": by_set(BASELINES),
            "overall": {system: self.summary(system).to_dict() for system in self.systems},
            "against": self.systems[0],
            "beta": self.scorer.beta,
            "at": self.scorer.at,
            "problems": self.problems,
        }

    def __repr__(self) -> str:
        scores = (f"{system} {self.summary(system).mean['ari']:.3f}" for system in self.systems)
        return f"<Evaluation on {', '.join(self.outcomes)}. ARI: {', '.join(scores)}>"


def evaluate(
    sets: Mapping[str, Iterable[Topic]],
    configs: Mapping[str, Config] | None = None,
    *,
    runs: Mapping[str, Mapping[str, Run]] | None = None,
    beta: float = 1.0,
    at: int = 10,
    on_progress: Callable[[int], object] = lambda topics: None,
) -> Evaluation:
    """Score named configurations of covey, by default just `default`, on named sets of topics.

    `runs` are other tools' clusters, by tool and then by set. `beta` weighs recall in F, and `at`
    is the depth of subtopic recall. A query that fails stays in the means, with scores of zero.
    """
    configs = {"default": {}} if configs is None else configs
    runs = runs or {}
    _check(sets, configs, runs)
    scorer = Scorer(beta, at)
    outcomes: dict[str, dict[str, list[Outcome]]] = {}
    left_out: list[str] = []
    for name, given in sets.items():
        topics = list(given)
        theirs = {tool: _pick(by_set, name, f"run of {tool} for") for tool, by_set in runs.items()}
        left_out += _unscorable(name, topics, theirs)
        systems: dict[str, System] = {
            **{each: partial(_clustered, scorer, configs[each]) for each in configs},
            **{each: partial(_replayed, scorer, theirs[each]) for each in theirs},
            **{each: partial(_trivial, scorer, each) for each in BASELINES},
        }
        outcomes[name] = {each: [] for each in systems}
        for topic in topics:
            for each, system in systems.items():
                if not topic.results:
                    outcomes[name][each].append(scorer.fail(topic, "It has no results."))
                elif any(topic.gold):
                    outcomes[name][each].append(system(topic))
            on_progress(1)
    return Evaluation(outcomes, configs, scorer, left_out)


def _clustered(scorer: Scorer, config: Config, topic: Topic) -> Outcome:
    try:
        found = topic.cluster(topic.results, topic.query, **config)
        quality = views.quality(found)
    except (OptionError, MissingExtraError):
        raise  # every query would fail alike
    except Exception as error:  # one query must not cost the whole experiment
        return scorer.fail(topic, f"{type(error).__name__}: {error}")
    groups = [Group(label=group.label, indices=group.indices) for group in found.clusters]
    return scorer.score(topic, groups, **quality)


def _replayed(scorer: Scorer, run: Run, topic: Topic) -> Outcome:
    if topic.id not in run:
        return scorer.fail(topic, "The run lacks it.")
    return scorer.score(topic, run[topic.id])


def _trivial(scorer: Scorer, baseline: str, topic: Topic) -> Outcome:
    return scorer.score(topic, BASELINES[baseline](len(topic.results)))


def _check(sets: object, configs: Mapping[str, Config], runs: Iterable[str]) -> None:
    if not sets or not isinstance(sets, Mapping):
        raise InputError('Give one or more sets by name, like {"mine": read_topics("mine.csv")}.')
    for name, count in Counter([*configs, *runs, *BASELINES]).items():
        if count > 1:
            raise OptionError(f"Two systems are named {name!r}. Give yours another name.")
    for name, config in configs.items():
        try:
            validated(Options, config)
        except OptionError as error:
            raise OptionError(f"Configuration {name!r}: {error}", error.option) from None


def _unscorable(name: str, topics: list[Topic], runs: Mapping[str, Run]) -> Iterator[str]:
    """What must be left out of a set. If that is everything, it is an error."""
    if not any(any(topic.gold) for topic in topics):
        raise InputError(f"No query of {name} has a labelled result, so there is nothing to score.")
    for topic in topics:
        if topic.results and not any(topic.gold):
            yield f"{name}, {_named(topic)}: left out, as none of its results has a label."
    ids = {topic.id for topic in topics}
    for tool, run in runs.items():
        if ids.isdisjoint(run):
            raise InputError(
                f'The run {tool} has none of the topics of {name}, such as "{topics[0].id}". '
                "Check that it is for this set."
            )
        if extra := [key for key in run if key not in ids]:
            yield f"{name} lacks these topics of the run {tool}: {', '.join(extra)}."


def _named(topic: Topic) -> str:
    own = f"{topic.id} " if topic.id != topic.query else ""
    return f'query {own}"{topic.query:.60}"'


def _pick(choices: Mapping[str, T], name: str, kind: str) -> T:
    if name not in choices:
        raise InputError(f"There is no {kind} {name!r}, only: {', '.join(choices)}.")
    return choices[name]
