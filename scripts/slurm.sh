#!/usr/bin/env bash
# One shard of `datagen` or `league` for each task of a Slurm job array. A requeued task goes on where it stopped.
#
#   sbatch --array=1-8 scripts/slurm.sh datagen --output 1.games --games 80000
#   sbatch --array=1-8 scripts/slurm.sh league league.toml
#
# SIGMACUT names the program. To submit some of the tasks again, set SHARDS to the number of all.
#SBATCH --job-name=sigmacut
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

refuse() {
  echo "error: $1" >&2
  exit 2
}

[ -n "${SLURM_ARRAY_TASK_ID:-}" ] || refuse "submit this with sbatch --array=1-N"
if [ -z "${SHARDS:-}" ] && [ "$SLURM_ARRAY_TASK_MIN-$SLURM_ARRAY_TASK_MAX" != "1-$SLURM_ARRAY_TASK_COUNT" ]; then
  refuse "the array must be 1-N, or else SHARDS must give N"
fi
case "${1:-}" in
  datagen) cores_flag=--threads ;;
  league) cores_flag=--concurrency ;;
  *) refuse "the first argument must be datagen or league" ;;
esac

exec "${SIGMACUT:-sigmacut}" "$@" \
  "--shard=$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" "$cores_flag=${SLURM_CPUS_PER_TASK:-1}"
