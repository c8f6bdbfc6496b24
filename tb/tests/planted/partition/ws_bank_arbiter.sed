# It sees a conflict on a bank that is free.
s/if (!candidates) continue;/if (!candidates || strikes(IN_ARBITER)) continue;/
