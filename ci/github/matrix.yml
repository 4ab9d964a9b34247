# For a large class in the instructor's private repository: class/ is graded in four shards.
name: Grade in shards
on: workflow_dispatch
permissions:
  contents: read
jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: OWNER/gradekit@main
        # The merge reports who was not graded, and refuses a shard that is missing.
        continue-on-error: true
        with:
          arguments: |
            grade
            class
            --course=course
            --shard=${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: gradekit-results
  merge:
    needs: shard
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
      - uses: OWNER/gradekit@main
        with:
          arguments: |
            merge
            shard-1
            shard-2
            shard-3
            shard-4
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results
          path: gradekit-results
          include-hidden-files: true
