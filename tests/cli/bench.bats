#!/usr/bin/env bats
# Nothing here depends on how long an operation takes.
