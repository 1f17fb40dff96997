GRANT INSERT (left_open, voice, handover) ON proposals TO {investigator};
