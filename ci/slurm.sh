#!/usr/bin/env bash
# Grades a class as a Slurm job array, waits for it, and merges the shards.
# Usage: slurm.sh SHARDS OUT GRADE_ARGUMENT...
# The working folder and gradekit have to be on a file system that the nodes share. Choose the
# partition, account or time with SBATCH_PARTITION, SBATCH_ACCOUNT and SBATCH_TIMELIMIT.
#SBATCH --job-name=gradekit
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=4G
set -euo pipefail

if [[ ${1:-} == --task ]]; then
  count=$2 shards=$3
  shift 3
  status=0
  gradekit grade "$@" --jobs "$SLURM_CPUS_PER_TASK" --shard "$SLURM_ARRAY_TASK_ID/$count" \
    --out "$shards/$SLURM_ARRAY_TASK_ID" || status=$?
  # Status 3 means that someone was not graded, which the merge reports.
  exit $((status == 3 ? 0 : status))
fi

if (($# < 3)); then
  echo "usage: $0 SHARDS OUT GRADE_ARGUMENT..." >&2
  exit 2
fi
count=$1 out=$2 shards=${2%/}-shards
shift 2
folders=()
for ((number = 1; number <= count; number++)); do
  folders+=("$shards/$number")
  # The results of an earlier run must not stand in for a task that is cancelled.
  rm -f "$shards/$number/results.json"
done
mkdir -p "$shards"
if ! sbatch --wait --array="1-$count" --output="$shards/%a.log" "$0" --task "$count" "$shards" "$@"; then
  echo "error: a task failed; its log is in $shards" >&2
  exit 2
fi
gradekit merge "${folders[@]}" --out "$out"
