"""Each change that can be made to a home. Every one returns what to say about it."""

from dataclasses import dataclass, field
from datetime import time, timedelta
from typing import Any

from hearthside.base.replies import Needs, Refusal, spoken
from hearthside.home import alerts, inventory, milestones
from hearthside.home.brands import settle_brand
from hearthside.home.fixtures import fixture_named
from hearthside.home.naming_tasks import find_tasks, not_found, says_remedied, tasks_in
from hearthside.home.plan import HomePlan, Task, hand_over_ticks, later_tasks, plan_for, rules_for
from hearthside.home.plan_views import first_few, look_ahead
from hearthside.home.records import MAX_ITEMS, Belonging, Home, Stage
from hearthside.home.telling import known_recalls, tell_of_new
from hearthside.home.verdicts import if_consumed, not_ours, verdict_reply, warning, what_was_checked
from hearthside.home.vocabulary import WORDS, some
from hearthside.language.times import Schedule, TimeQuestion, read_time
from hearthside.language.times.schedule import moment
from hearthside.recalls import Result
from hearthside.recalls.library import holdings
from hearthside.reminders.keeping import add_reminder, remove_reminder
from hearthside.turns import Turn

FOLLOW_UP_AFTER = timedelta(days=14)
USUAL_TIME = time(10)


@dataclass
class Changes:
    turn: Turn
    home: Home
    facts: dict[str, Any] = field(default_factory=dict)
    needs: Needs | None = None

    def plan(self) -> HomePlan:
        return plan_for(self.turn.locale, self.turn.household, self.home)

    def _item(self, said: str) -> Belonging:
        return inventory.named(self.turn.locale, self.home, said)

    def add(self, described: list[Belonging]) -> str:
        turn, home = self.turn, self.home
        added: list[Belonging] = []
        recalled = known_recalls(home)
        unwatched: list[str] = []
        results: dict[str, Result] = {}
        for said in described:
            # With several in a breath, a brand from elsewhere in the words may be another's.
            settle_brand(holdings(turn.unit).index, said, said.title if described[1:] else turn.words)
            # Two in one breath are two things, however alike.
            kept = next((one for one in inventory.lookalikes(home, said) if one not in added), None)
            added.append(inventory.combined(kept, said) if kept else said)
            result = results[added[-1].id] = inventory.keep(turn.unit, home, added[-1])
            if result.out_of_scope:
                unwatched.append(added.pop().title)
            elif not home.belonging(added[-1].id):
                raise Refusal("home.no_room", limit=MAX_ITEMS)
        self.facts["added"] = [
            {
                "id": item.id,
                "name": item.title,
                **item.finding.model_dump(include={"verdict", "match", "number"}),
            }
            for item in added
        ]
        ticked = [item.title for item in added if hand_over_ticks(home, item)]
        elsewhere = not_ours(turn.locale, some(turn.locale, unwatched)) if unwatched else ""
        if not added:
            return elsewhere
        worst = sorted(added, key=lambda item: item.finding.rank)
        home.focus = worst[0].id
        serious = [item for item in worst if item.finding.serious]
        vague = [item.title for item in worst if item.finding.verdict == "check the label"]
        likely = not serious and worst[0].finding.match == "likely"
        unsure = any(results[item.id].may_be_consumed and not item.finding.number for item in added)
        checked = worst[-1].finding.verdict == "no recall found" or "cpsc" in result.unchecked
        return spoken(
            turn.say("home.added", items=some(turn.locale, [item.title for item in added], 4)),
            *(warning(turn.locale, item, results[item.id], item.finding) for item in serious[:1]),
            turn.say("recalls.alert.also", items=some(turn.locale, [item.title for item in serious[1:]]))
            if serious[1:]
            else None,
            turn.say("recalls.found.likely", item=worst[0].title) if likely else None,
            turn.say("home.need_labels", items=some(turn.locale, vague)) if vague else None,
            None if serious or vague else turn.say("home.none_found"),
            what_was_checked(turn.unit, turn.locale) if checked and not serious else None,
            elsewhere or (if_consumed(turn.locale) if unsure else None),
            turn.say("home.ticks_kept", item=some(turn.locale, ticked)) if ticked else None,
            tell_of_new(turn.unit, home, recalled, turn.locale),
            turn.say("recalls.ask_what_to_do") if serious or likely else None,
        )

    def correct(self, said: str, parts: dict[str, str]) -> str:
        kept = self._item(said)
        known = kept.model_dump(include={"name", "brand", "model", "room", "came_from", "label"})
        fresh = inventory.described(**known | parts)
        changed_parts = [*parts, "consumed"] if "name" in parts else parts
        item = kept.model_copy(update={part: getattr(fresh, part) for part in changed_parts})
        if item.item != kept.item:
            item.answers, item.replies = {}, []
        recalled = known_recalls(self.home)
        result = inventory.keep(self.turn.unit, self.home, item)
        reply = verdict_reply(self.turn.unit, self.turn.locale, item, result)
        self.facts |= {"match": reply.facts["match"], "verdict": reply.facts["verdict"]}
        changed = self.turn.say("home.corrected", item=item.title)
        telling = tell_of_new(self.turn.unit, self.home, recalled, self.turn.locale)
        return spoken(changed, None if item.item == kept.item else reply.speech, telling)

    def remove(self, names: list[str]) -> str:
        # A bookcase that was only assumed is on no list, but its task is on the plan.
        assumed = [name for name in names if fixture_named(name) and self._is_unlisted(name)]
        names = [name for name in names if name not in assumed]
        return spoken(self._forget(names) if names else None, self.note_fixtures([], assumed))

    def _is_unlisted(self, name: str) -> bool:
        return inventory.is_unlisted(self.turn.locale, self.home, name)

    def _forget(self, names: list[str]) -> str:
        gone = {item.id: item for item in map(self._item, names)}
        for item in gone.values():
            inventory.forget(self.turn.unit, self.home, item)
        self.facts["removed"] = list(gone)
        # Put back by its name alone, a recalled item would lose its recall.
        parts = {"name", "brand", "model", "room", "came_from"}
        self.facts["taken_off"] = [
            item.model_dump(include=parts, exclude_none=True) for item in gone.values()
        ]
        recalled = any(item.finding.serious for item in gone.values())
        return spoken(
            self.turn.say(
                "home.removed", items=some(self.turn.locale, [item.title for item in gone.values()])
            ),
            self.turn.say("home.do_not_pass_on") if recalled else None,
        )

    def grow(self, words: str | None, stage: Stage | None, child: milestones.Child | None) -> str:
        turn = self.turn
        if not (reached := stage or milestones.stage_said(words or "")):
            raise Refusal("home.no_milestone")
        before = {rule.id for rule in rules_for(turn.household, self.home).now}
        was = self.home.children[0] if self.home.children else "newborn"
        now = milestones.move_child(
            turn.locale, self.home, reached, child, correcting=bool(stage and not words)
        )
        if len(self.home.children) == 1:
            self.facts["stage_before"] = was
        plan = self.plan()
        fresh = [task for task in plan.open if task.rule and task.rule.id not in before]
        self.facts |= {"stage": now, "new_tasks": [task.id for task in fresh]}
        return spoken(
            turn.say("home.stage_now", stage=turn.say(f"home.stage.{now}")),
            first_few(turn.locale, fresh or plan.open),
            look_ahead(plan),
        )

    def outgrow(self, child: milestones.Child | None) -> str:
        milestones.drop_child(self.turn.locale, self.home, child)
        return self.turn.say("home.outgrown")

    def prevent_falls(self, wanted: bool) -> str:
        self.home.fall_prevention = wanted
        falls = [task for task in self.plan().open if task.rule and task.rule.start == "falls"]
        return spoken(
            self.turn.say("home.falls_on" if wanted else "home.falls_off"), first_few(self.turn.locale, falls)
        )

    def note_fixtures(self, has: list[str], lacks: list[str]) -> str:
        turn, found = self.turn, {}
        for name in (*has, *lacks):
            if not (fixture := name if name in WORDS["fixtures"] else fixture_named(name)):
                raise Refusal("home.no_such_fixture", name=name)
            found[fixture] = name in has
        if not found:
            return ""
        changed = {fixture: now for fixture, now in found.items() if now != self.home.has(fixture)}
        self.facts["fixtures_changed"] = self.facts.get("fixtures_changed", {}) | changed
        for fixture, there in changed.items():
            self.home.note(fixture, there)
        plan, present = self.plan(), {fixture for fixture in found if found[fixture]}
        now = [task for task in plan.open if task.rule and task.rule.fixture in present]
        later = [] if now else later_tasks(plan, present)
        listed = [item.title for item in self.home.items if found.get(item.sort or "") is False]

        def telling(key: str, wanted: bool) -> str | None:
            names = [turn.say(f"home.fixture.{fixture}") for fixture in found if found[fixture] == wanted]
            return turn.say(key, things=turn.locale.listed(names)) if names else None

        return spoken(
            telling("home.fixtures_off", False),
            turn.say("home.still_listed", items=some(turn.locale, listed)) if listed else None,
            telling("home.fixtures_on", True),
            turn.say("home.plan.later") if later else None,
            first_few(turn.locale, now or later, 2),
        )

    def _close(self, task_id: str) -> None:
        self.home.done.add(task_id)
        self.home.times.pop(task_id, None)
        remove_reminder(self.turn.unit, task_id)
        kind, _, item_id = task_id.partition(":")
        if kind == "recall":
            alerts.withdraw(self.turn.unit, item_id)
            remove_reminder(self.turn.unit, f"remedy:{item_id}")

    def finish(self, names: list[str], item: str | None) -> str:
        turn, plan, about = self.turn, self.plan(), self._item(item) if item else None
        said = [tasks_in(plan, name, about, finishing=True) for name in names]
        mentions = [each for found in said for each in found]
        clear = [(each.words, each.tasks[0]) for each in mentions if each.sure]
        unclear = [each for each in mentions if not each.sure]
        if not clear:
            raise not_found(plan, next(iter(unclear), None))
        tasks = list({task.id: task for _, task in clear}.values())
        for name, task in clear:
            # Having looked at a label settles nothing until we hear what it says.
            if (
                task.item
                and not task.rule
                and task.item.finding.ask
                and not task.item.finding.serious
                and not says_remedied(name)
            ):
                raise Refusal("home.read_the_label", item=task.item.title)
            self._close(task.id)
        self.facts["done"] = [task.id for task in tasks]
        finished = turn.say("home.finished", tasks=some(turn.locale, [f'"{task.text}"' for task in tasks], 2))
        left = [name for name, found in zip(names, said, strict=True) if not found]
        left += [each.words for each in unclear[1:]]
        if left:
            finished = spoken(
                finished, turn.say("home.not_ticked", tasks=some(turn.locale, [f'"{name}"' for name in left]))
            )
        if unclear:
            self.needs = "done"
            return spoken(
                finished, turn.say("home.which_other_task", options=unclear[0].options(turn.locale))
            )
        recalled = [task.item for task in tasks if task.item and task.item.finding.number]
        # What was just done may change what is left of a recall.
        plan = self.plan()
        still = [task for task in plan.open if not task.rule and task.item in recalled]
        lead = "recall_left" if still else "up_next" if plan.open else "clear"
        return spoken(
            finished,
            turn.say(f"home.plan.{lead}"),
            first_few(turn.locale, still or plan.open, 1),
        )

    def reopen(self, names: list[str]) -> str:
        plan = self.plan()
        tasks = {task.id: task for name in names for task in find_tasks(plan, name)}
        for task in tasks.values():
            self.home.done.discard(task.id)
        return self.turn.say(
            "home.reopened", task=some(self.turn.locale, [each.text for each in tasks.values()])
        )

    def schedule(self, name: str, when: str) -> str:
        turn, plan = self.turn, self.plan()
        task, *others = find_tasks(plan, name)
        if others:
            raise Refusal("home.one_task")
        schedule = read_time(when, turn.unit.now, turn.person.zone, turn.locale.language, usual=USUAL_TIME)
        if isinstance(schedule, TimeQuestion):
            self.needs = "when"
            self.facts |= {"when_so_far": when, "task": task.id}
            return schedule.speech
        if schedule.repeats:
            raise Refusal("home.just_once")
        return turn.say("home.scheduled", task=task.text, when=self._remind(task, schedule))

    def _remind(self, task: Task, schedule: Schedule) -> str:
        turn = self.turn
        reminder = add_reminder(turn.unit, turn.person, task.text, schedule, key=task.id)
        at = self.home.times[task.id] = reminder.due or turn.unit.now
        self.home.done.discard(task.id)
        self.facts |= {"task": task.id, "at": at.isoformat()}
        return moment(turn.locale, at, turn.unit.now, turn.person.zone)

    def remedy(self, said: str, received: bool) -> str:
        turn, item = self.turn, self._item(said)
        if item.finding.verdict == "no recall found":
            raise Refusal("home.no_remedy_due", item=item.title)
        if received:
            self._close(item.recall_task)
            return turn.say("home.remedy_done", item=item.title)
        item.remedy_requested = turn.unit.now
        day = turn.person.local(turn.unit.now + FOLLOW_UP_AFTER).date()
        what = turn.say("home.remedy_reminder", item=item.title)
        add_reminder(
            turn.unit, turn.person, what, Schedule(start=day, times=(USUAL_TIME,)), key=f"remedy:{item.id}"
        )
        self.facts["follow_up"] = day.isoformat()
        return turn.say("home.remedy_requested", item=item.title, day=turn.locale.day(day))
