"""The commands of the library and replay pages."""

from server.command import Command
from server.library import resuming, shelving, transfers

COMMANDS: dict[str, type[Command]] = {
    "rename": shelving.Rename,
    "delete": shelving.Delete,
    "undelete": shelving.Undelete,
    "empty-bin": shelving.EmptyBin,
    "annotate": shelving.Annotate,
    "delete-note": shelving.DeleteNote,
    "delete-photo": shelving.DeletePhoto,
    "set-budget": shelving.SetBudget,
    "resume": resuming.Resume,
    "branch": resuming.Branch,
    "export": transfers.Export,
    "cancel": transfers.Cancel,
    "expect": transfers.Expect,
    "import": transfers.Import,
    "restore": transfers.Restore,
    "go-back": transfers.GoBack,
    "delete-backup": transfers.DeleteBackup,
    "dismiss-notice": transfers.DismissNotice,
}
