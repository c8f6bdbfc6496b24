# It lets a cycle go by, though a warp could issue.
s/!issue_rdy_i.ready) return;/!issue_rdy_i.ready || strikes(IN_SCHEDULER)) return;/
