//! The order in which the tasks of a run start and are reported.
//!
//! Workers take the tasks in this order, so a task may wait for an earlier one: by then, that one
//! has finished or is running on another worker.

use std::ops::Range;

/// One unit of work. Solutions are numbered from 0 across all the problems of the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    BuildHelper {
        problem: usize,
        helper: usize,
    },
    Build {
        solution: usize,
    },
    Case {
        solution: usize,
        case: usize,
    },
    /// This is always the last task of a solution.
    Diagnose {
        solution: usize,
    },
}

#[derive(Clone, Copy)]
pub struct ProblemSize {
    pub helpers: usize,
    pub solutions: usize,
    pub cases: usize,
}

/// The list of a run's tasks. It needs no memory per case.
pub struct Schedule {
    segments: Vec<Segment>,
    len: usize,
}

/// Consecutive tasks. They are a single build, a single diagnosis, or all the cases of a solution.
struct Segment {
    positions: Range<usize>,
    first_task: Task,
}

impl Schedule {
    /// Schedules the problems one after another. All the builds of a problem come first, so that
    /// they run in parallel. Then each solution has its cases and its diagnosis.
    pub fn new(problems: &[ProblemSize]) -> Schedule {
        let mut schedule = Schedule { segments: Vec::new(), len: 0 };
        let mut first_solution = 0;
        for (index, problem) in problems.iter().enumerate() {
            for helper in 0..problem.helpers {
                schedule.push(Task::BuildHelper { problem: index, helper }, 1);
            }
            let solutions = first_solution..first_solution + problem.solutions;
            first_solution = solutions.end;
            for solution in solutions.clone() {
                schedule.push(Task::Build { solution }, 1);
            }
            for solution in solutions {
                schedule.push(Task::Case { solution, case: 0 }, problem.cases);
                schedule.push(Task::Diagnose { solution }, 1);
            }
        }
        schedule
    }

    fn push(&mut self, first_task: Task, count: usize) {
        self.segments.push(Segment { positions: self.len..self.len + count, first_task });
        self.len += count;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn task(&self, position: usize) -> Task {
        let segment = &self.segments_from(position)[0];
        match segment.first_task {
            Task::Case { solution, .. } => {
                Task::Case { solution, case: position - segment.positions.start }
            }
            task => task,
        }
    }

    /// The cases that the tasks at `positions` will read, grouped by solution.
    pub fn cases_at(&self, positions: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
        let segments = self.segments_from(positions.start).iter();
        segments.take_while(move |segment| segment.positions.start < positions.end).filter_map(
            move |segment| {
                let Task::Case { solution, .. } = segment.first_task else { return None };
                let Range { start, end } = segment.positions;
                Some((solution, positions.start.max(start) - start..positions.end.min(end) - start))
            },
        )
    }

    /// The segment that contains `position`, and all later ones.
    fn segments_from(&self, position: usize) -> &[Segment] {
        let first = self.segments.partition_point(|segment| segment.positions.end <= position);
        &self.segments[first..]
    }
}

#[cfg(test)]
mod tests {
    use super::Task::{Build, BuildHelper, Case, Diagnose};
    use super::*;

    fn size(solutions: usize, cases: usize) -> ProblemSize {
        ProblemSize { helpers: 0, solutions, cases }
    }

    fn tasks(problems: &[ProblemSize]) -> Vec<Task> {
        let schedule = Schedule::new(problems);
        (0..schedule.len()).map(|position| schedule.task(position)).collect()
    }

    #[test]
    fn builds_come_first_and_each_diagnosis_follows_its_own_cases() {
        let expected = [
            Build { solution: 0 },
            Build { solution: 1 },
            Case { solution: 0, case: 0 },
            Case { solution: 0, case: 1 },
            Diagnose { solution: 0 },
            Case { solution: 1, case: 0 },
            Case { solution: 1, case: 1 },
            Diagnose { solution: 1 },
        ];
        assert_eq!(tasks(&[size(2, 2)]), expected);
    }

    #[test]
    fn solutions_are_numbered_across_problems_and_an_empty_suite_has_no_case_tasks() {
        let expected = [
            Build { solution: 0 },
            Diagnose { solution: 0 },
            Build { solution: 1 },
            Case { solution: 1, case: 0 },
            Diagnose { solution: 1 },
        ];
        assert_eq!(tasks(&[size(1, 0), size(0, 5), size(1, 1)]), expected);
    }

    #[test]
    fn helper_programs_are_built_before_the_solutions_of_their_problem() {
        let expected = [
            BuildHelper { problem: 1, helper: 0 },
            BuildHelper { problem: 1, helper: 1 },
            Build { solution: 1 },
            Diagnose { solution: 1 },
        ];
        assert_eq!(tasks(&[size(1, 0), ProblemSize { helpers: 2, ..size(1, 0) }])[2..], expected);
    }

    #[test]
    fn a_large_run_takes_memory_only_for_its_solutions() {
        let schedule = Schedule::new(&[size(3, 1_000_000)]);
        assert_eq!(schedule.segments.len(), 9);
        assert_eq!(schedule.task(schedule.len() - 2), Case { solution: 2, case: 999_999 });
    }

    #[test]
    fn the_cases_at_some_positions_are_exactly_those_of_their_tasks() {
        let problems = [size(2, 3), size(1, 0), size(1, 4)];
        let schedule = Schedule::new(&problems);
        let all_tasks = tasks(&problems);
        for start in 0..schedule.len() {
            for end in start + 1..=schedule.len() {
                let found: Vec<Task> = schedule
                    .cases_at(start..end)
                    .flat_map(|(solution, cases)| cases.map(move |case| Case { solution, case }))
                    .collect();
                let mut expected = all_tasks[start..end].to_vec();
                expected.retain(|task| matches!(task, Case { .. }));
                assert_eq!(found, expected, "positions {start}..{end}");
            }
        }
    }
}
