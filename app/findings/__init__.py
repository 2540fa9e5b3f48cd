"""What is worked out from a timeline: statistics, talk, COPUS, S-T analysis and moments to rewatch."""
