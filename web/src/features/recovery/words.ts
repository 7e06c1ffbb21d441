export default {
  "recovery.storage": "Piazza had trouble with its own storage",
  "recovery.deleted": "This session has been deleted",
  "recovery.deletedHint": "It takes no more messages. If it is in the trash, it can come back.",
  "recovery.restore": "Restore",
  "recovery.folderGone": "This session's folder is gone",
  "recovery.folderGoneHint": "It worked in {cwd}. You can read it, and go on in another folder.",
  "recovery.folder": "Folder to go on in",
  "recovery.folderKeys": "Type the path of the folder to go on in. Tab completes a folder.",
  "recovery.damaged": "This session's file is damaged",
  "recovery.damagedHint": "What is whole is shown, and the file is left as it is.",
  "recovery.moreDamage": "More such faults: {count}.",
  "recovery.repair": "Open a repaired copy",
} as const;
