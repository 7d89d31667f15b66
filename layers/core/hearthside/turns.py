"""One tool call, as a feature sees it."""

from dataclasses import dataclass, field

from hearthside.base.unit import Unit
from hearthside.language.grades import GREEN, Grade, Source
from hearthside.language.reading import Reading
from hearthside.people.contacts import Contact
from hearthside.people.grants import Grant
from hearthside.people.households import Household, Person
from hearthside.wording import Locale


@dataclass(frozen=True)
class HostAbilities:
    """What the calling host declared that it can do."""

    elicits: bool = False
    screen: bool = False
    # It shows a proposal and holds its ticket, so a yes is handed back for it to confirm.
    holds_ticket: bool = False
    # It has a model of its own, which chooses the tool for anything but an answer or a danger.
    plans: bool = False
    # Its `who` is only whoever last gave their name.
    guesses_who: bool = False
    # The id of a note that is on its screen, which the words may answer.
    shows_note: str | None = None


@dataclass
class Turn:
    unit: Unit
    tool: str
    grant: Grant
    host: HostAbilities
    household: Household
    # Who is speaking or, on a contact's call, who is being asked about.
    person: Person
    # Everyone it may be. More than one only on a shared device, for tools that anyone may speak to.
    maybe: list[Person]
    # The caller's language: that of their words when it was clear, else their own.
    locale: Locale
    # Set on a contact's call.
    contact: Contact | None
    # The person's own words in this call, if it carries any. They must not be stored or logged.
    words: str
    source: Source
    # Raise it with `higher`. Only `set_grade_aside` takes it below `floor`.
    grade: Grade
    # What the words mean, given what is open. None if the call has no words, or only parts of them.
    reading: Reading | None = None
    # Sentences that explain a raised grade. They are said before the advice.
    noticed: list[str] = field(default_factory=list)
    # What an earlier turn found, when these words only answer a question about it.
    guide: str | None = None
    accused: list[str] = field(default_factory=list)
    # What `words` held before they were set aside.
    quoted: str = ""
    # The grade without the model's reading of the words. Dropping a guess goes no lower than this.
    floor: Grade = GREEN
    # The request waits for the answer to a question about a danger.
    put_off: bool = False

    def say(self, key: str, /, **values: object) -> str:
        return self.locale.say(key, **values)

    def drop_doubt(self) -> None:
        self.grade = self.floor if self.grade.doubt else self.grade

    def set_grade_aside(self, leaving: Grade = GREEN) -> None:
        """For words that are not the person's life: an answer in a role-play, or a title from our own button.

        Nothing after this may warn about them, remember them or send them for review.
        """
        self.quoted, self.words, self.grade, self.reading = self.words or self.quoted, "", leaving, None
