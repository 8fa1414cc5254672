//! A [`ZombieWatch`] tells a process group of zombies from one that still runs.
//!
//! On Linux a group takes signals until its last member is reaped, and in a container with no init
//! an orphan never is. Without a look at `/proc`, every stop there would wait out its whole grace.

use std::fs;

/// Watches one group whose leader has been reaped.
pub(super) struct ZombieWatch {
    group: i32,
    /// A member that was running at the last look. While it runs, no other need be looked for.
    running_member: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Member {
    Running,
    Zombie,
}

impl ZombieWatch {
    pub(super) fn new(group: i32) -> Self {
        Self { group, running_member: None }
    }

    /// This is false where `/proc` shows no member at all.
    pub(super) fn sees_only_zombies(&mut self) -> bool {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let mut zombies = false;
        for pid in self.running_member.into_iter().chain(pids) {
            let stat = fs::read(format!("/proc/{pid}/stat")).unwrap_or_default();
            match parse_group_member(&String::from_utf8_lossy(&stat), self.group) {
                Some(Member::Running) => {
                    self.running_member = Some(pid);
                    return false;
                }
                Some(Member::Zombie) => zombies = true,
                None => {}
            }
        }
        zombies
    }
}

/// What a `stat` file says of its process, if that is in `group`.
fn parse_group_member(stat: &str, group: i32) -> Option<Member> {
    // The fields follow the program's name, which may hold anything.
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let (state, its_group, threads) = (*fields.first()?, fields.get(2)?, *fields.get(17)?);
    // A process also shows as a zombie when only its first thread has ended.
    let member = if (state, threads) == ("Z", "1") { Member::Zombie } else { Member::Running };
    (its_group.parse() == Ok(group)).then_some(member)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_member_whose_every_thread_has_ended_is_a_zombie() {
        let read = |name: &str, state: char, group: i32, threads: u32| {
            let times = "0 -1 4194304 90 0 0 0 0 0 0 0 20 0";
            parse_group_member(
                &format!("71 ({name}) {state} 1 {group} 60 {times} {threads} 0 1234\n"),
                70,
            )
        };
        assert_eq!(read("career", 'Z', 70, 1), Some(Member::Zombie));
        assert_eq!(read("career", 'Z', 70, 2), Some(Member::Running));
        assert_eq!(read("a) Z 1 70 (b", 'S', 70, 1), Some(Member::Running));
        assert_eq!(read("career", 'S', 700, 1), None);
        assert_eq!(parse_group_member("", 70), None);
    }
}
