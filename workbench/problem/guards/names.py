"""What a column's name suggests. A name only makes a guard look; the values decide."""

import re
from functools import lru_cache

_PERSON = (
    "subject|subj|sub|patient|pat|participant|person|individual|user|customer|cust|client|speaker|student|respondent|"
    "volunteer|donor|animal|mouse|rat|household|member|employee|player|writer|proband|sujet|paciente|kunde"
)
_CODE = "id|no|nr|num|number|code|key|ref|name"

_ROW_NUMBER = r"(^| )(id|uu?id|row ?(id|num|number|names?))$|^(id|unnamed)( |$)|^(row|no|nr|idx|index|#)$"
_LONG_NUMBER = rf"(^| )({_CODE}|idx|index|serial|account|acct|ticket|phone|{_PERSON})$|(id|num|nr)$"
_SUBJECT = rf"^({_PERSON})$|(^| )({_PERSON}) ?({_CODE}|#)$|^({_CODE}) ({_PERSON})$|^(pid|sid|usubjid)$"
_CLOCK = (
    r"(^| )(timestamp|datetime|date|year|yr|epoch|jahr|datum|fecha|año|année)( |$)|(?<!candi)(?<!up)date$"
    # These words are durations in most longer names, such as `delivery_time`.
    r"|^((event|record|unix|start|created|obs\w*|trans\w*) )?(time|day|week|month|period)( (step|index|no|s|ms))?$"
)
_ELAPSED = r"(^| )(elapsed|uptime|ticks?)( |$)|^(t|time)( (s|secs?|ms|min|h))?$|^(secs?|seconds|ms|millis)$"
_BIRTH = r"born|birth|(^| )dob( |$)|geburt|naissance|nacimiento"


@lru_cache(1024)
def _words(name: str) -> str:
    """`PatientID` and `patient_id` are both "patient id"."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def says_identifier(name: str) -> bool:
    return bool(re.search(_ROW_NUMBER, _words(name)))


def could_be_identifier(name: str) -> bool:
    """As `account_no` could, and `glycemic_index` too."""
    return bool(re.search(_LONG_NUMBER, _words(name)))


def says_subject(name: str) -> bool:
    return bool(re.search(_SUBJECT, _words(name)))


def says_time(name: str) -> bool:
    return bool(re.search(_CLOCK, _words(name)))


def could_be_elapsed(name: str) -> bool:
    """As `elapsed_s` could be a clock's reading, or how long each thing took."""
    return bool(re.search(_ELAPSED, _words(name)))


def says_age(name: str) -> bool:
    return bool(re.search(_BIRTH, _words(name))) or "age" in _words(name).split()
