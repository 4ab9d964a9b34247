#!/usr/bin/env bash
# Gradescope runs this once, to build the image. Add the toolchains that your course needs.
set -euo pipefail
apt-get update -qq
apt-get install -y -qq gcc g++ python3
install /autograder/source/gradekit /usr/local/bin/gradekit
