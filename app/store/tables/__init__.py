"""The database's tables. Every change here needs a migration. Times of day are seconds since 1970."""

from app.store.tables.accounts import ApiToken, Installation, Invitation, Login, LoginAttempt, SentForm, User
from app.store.tables.base import TEXT_LIMIT, Table, new_id
from app.store.tables.clips import Blur, Clip, ClipShare
from app.store.tables.courses import CourseShare, KnownFile, SentLecture, Uploader
from app.store.tables.imports import Import
from app.store.tables.jobs import Erasure, Job, Step
from app.store.tables.learning import CarriedChange, Offer
from app.store.tables.lectures import (
    CANCELLED,
    Analysis,
    Lecture,
    MachineSpan,
    Recording,
    RecordingFile,
    Removal,
    Role,
    Share,
    State,
    Upload,
)
from app.store.tables.observations import (
    OPEN_PHASES,
    RELEASED_PHASES,
    Mark,
    Observation,
    Party,
    Phase,
    Reply,
    StoredForm,
)
from app.store.tables.review import ReportEdit, SituationName, StoredCorrection, StoredNote

__all__ = [
    "CANCELLED",
    "OPEN_PHASES",
    "RELEASED_PHASES",
    "TEXT_LIMIT",
    "Analysis",
    "ApiToken",
    "Blur",
    "CarriedChange",
    "Clip",
    "ClipShare",
    "CourseShare",
    "Erasure",
    "Import",
    "Installation",
    "Invitation",
    "Job",
    "KnownFile",
    "Lecture",
    "Login",
    "LoginAttempt",
    "MachineSpan",
    "Mark",
    "Observation",
    "Offer",
    "Party",
    "Phase",
    "Recording",
    "RecordingFile",
    "Removal",
    "Reply",
    "ReportEdit",
    "Role",
    "SentForm",
    "SentLecture",
    "Share",
    "SituationName",
    "State",
    "Step",
    "StoredCorrection",
    "StoredForm",
    "StoredNote",
    "Table",
    "Upload",
    "Uploader",
    "User",
    "new_id",
]
