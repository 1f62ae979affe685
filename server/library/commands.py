"""The commands of the library and replay pages."""

from server.command import Command
from server.library import editing, resuming, transfers

COMMANDS: dict[str, type[Command]] = {
    "rename": editing.Rename,
    "delete": editing.Delete,
    "undelete": editing.Undelete,
    "empty-bin": editing.EmptyBin,
    "annotate": editing.Annotate,
    "delete-note": editing.DeleteNote,
    "delete-photo": editing.DeletePhoto,
    "set-budget": editing.SetBudget,
    "resume": resuming.Resume,
    "branch": resuming.Branch,
    "export": transfers.Export,
    "cancel": transfers.Cancel,
    "start-upload": transfers.StartUpload,
    "import": transfers.Import,
    "restore": transfers.Restore,
    "restore-backup": transfers.RestoreAutomaticBackup,
    "delete-backup": transfers.DeleteBackup,
    "dismiss-notice": transfers.DismissNotice,
}
