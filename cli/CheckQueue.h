// Shares the work of check among threads, and tells the results in the order
// that one thread would give them.

#pragma once

#include "cli/CheckOptions.h"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace iselfuzz {

struct QueuedFile {
  std::string Path;
  /// False if it was found in a folder.
  bool IsNamed;
};

/// Is called by one thread at a time, but for amend().
struct CheckListener {
  virtual ~CheckListener() = default;
  /// May add to \p Checked, on the thread that has judged it.
  virtual Error amend(CheckedCase &Checked, Judge &TheJudge) = 0;
  virtual void beginFile(const FilePlan &Plan) = 0;
  virtual void judged(StringRef File, const CheckedCase &Checked) = 0;
  virtual void failed(StringRef Message) = 0;
  virtual void progress(size_t FilesDone) = 0;
};

/// A thread keeps to a file of its own where it can, since other options for
/// llc cost it a new worker. Otherwise it takes functions of the earliest file.
class CheckQueue {
public:
  CheckQueue(const CheckFlags &Flags, ArrayRef<QueuedFile> Files,
             unsigned Threads, CheckListener &Listener)
      : Flags(Flags), Files(Files), Threads(Threads), Listener(Listener) {}

  /// Works until nothing is left to begin, or until a breakdown. Each thread
  /// calls it.
  void work(Judge &TheJudge);

private:
  /// One function on one target.
  struct Task {
    const FileOnTarget *File;
    const FunctionCase *Function;
    bool IsDone = false;
    std::vector<CheckedCase> Results = {};
    std::string Failure = {};
  };
  struct OpenFile {
    /// Empty while a thread reads the file.
    std::optional<FilePlan> Plan;
    std::vector<Task> Tasks;
    size_t Begun = 0, Done = 0, Told = 0;
    bool IsAnnounced = false;

    bool hasWork() const { return Begun < Tasks.size(); }
  };
  using SharedFile = std::shared_ptr<OpenFile>;
  using Guard = std::unique_lock<std::mutex>;

  /// These are called under the lock, and let go of it while they work.
  SharedFile openNext(Judge &TheJudge, Guard &Held);
  void finish(OpenFile &File, Judge &TheJudge, Guard &Held);
  SharedFile findWork(Judge &TheJudge, Guard &Held);
  void tellWhatIsReady();

  const CheckFlags &Flags;
  const ArrayRef<QueuedFile> Files;
  const unsigned Threads;
  CheckListener &Listener;

  std::mutex Lock;
  std::condition_variable FileWasRead;
  /// Those that were begun and are not yet told in full, in order.
  std::deque<SharedFile> Open;
  size_t FilesBegun = 0, FilesDone = 0;
};

} // namespace iselfuzz
