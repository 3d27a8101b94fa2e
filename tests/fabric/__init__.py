"""Tests against ibsim and a real OpenSM, each started in a scratch folder."""
