# For a student's repository. The student can edit this file, so it runs only the published course,
# and its score is advice and no grade.
name: Check
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          path: work/you
      - uses: actions/checkout@v4
        with:
          repository: YOUR-ORG/published-course
          path: course
      - uses: OWNER/gradekit@main
        with:
          arguments: |
            grade
            work
            --course=course
            --student=you
            --late=accept
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: feedback
          path: |
            gradekit-results/feedback
            gradekit-results/junit.xml
