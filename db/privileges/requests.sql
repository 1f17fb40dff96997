GRANT INSERT (left_open, voice) ON proposals TO {investigator};
