# Include this file, set GRADEKIT_REPOSITORY, and extend one of the jobs. See docs/ci.md.
.gradekit:
  image: rust:1
  variables:
    GRADEKIT_REF: main
  before_script:
    - git clone --quiet --depth 1 --branch "$GRADEKIT_REF" "$GRADEKIT_REPOSITORY" /tmp/gradekit
    - cargo install --locked --path /tmp/gradekit
  artifacts:
    when: always
    paths: [gradekit-results]
    reports:
      junit: gradekit-results/junit.xml

# A student's repository. The student can edit the job, so it runs only the published course.
.gradekit-student:
  extends: .gradekit
  script:
    - git clone --quiet --depth 1 "$COURSE_REPOSITORY" /tmp/course
    - mkdir -p /tmp/work/you && git archive HEAD | tar -x -C /tmp/work/you
    - bash /tmp/gradekit/ci/report.sh gradekit-results grade /tmp/work --course /tmp/course --student you --late accept

# The instructor's private repository, with the whole course in course/ and the work in class/.
.gradekit-class:
  extends: .gradekit
  script:
    - bash /tmp/gradekit/ci/report.sh gradekit-results grade class --course course

# The same in shards. Status 3 means that someone was not graded, which the merge reports.
.gradekit-shard:
  extends: .gradekit
  parallel: 4
  script:
    - gradekit grade class --course course --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shards/$CI_NODE_INDEX" || test $? = 3
  artifacts:
    paths: [shards]
    reports: null

.gradekit-merge:
  extends: .gradekit
  script:
    - bash /tmp/gradekit/ci/report.sh gradekit-results merge shards/*
