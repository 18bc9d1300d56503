"""How each rig looks to an outside agent. Nothing here needs Gymnasium."""
