"""The parts of the OpenSpiel adapter that need no OpenSpiel."""
