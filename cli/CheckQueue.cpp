#include "cli/CheckQueue.h"

namespace iselfuzz {

void CheckQueue::tellWhatIsReady() {
  // What fails after a breakdown fails because of it, and that is told once.
  for (; !Open.empty() && !childrenAbandoned(); Open.pop_front()) {
    OpenFile &File = *Open.front();
    if (!File.Plan)
      break;
    if (!std::exchange(File.IsAnnounced, true)) {
      Listener.beginFile(*File.Plan);
      for (StringRef Message : File.Plan->Errors)
        Listener.failed(Message);
    }
    for (; File.Told < File.Begun && File.Tasks[File.Told].IsDone;
         ++File.Told) {
      Task &Next = File.Tasks[File.Told];
      for (const CheckedCase &Checked : std::exchange(Next.Results, {}))
        Listener.judged(File.Plan->Path, Checked);
      if (!Next.Failure.empty())
        Listener.failed(Next.Failure);
    }
    if (File.Told < File.Tasks.size())
      break;
  }
  Listener.progress(FilesDone);
}

CheckQueue::SharedFile CheckQueue::openNext(Judge &TheJudge, Guard &Held) {
  const QueuedFile &Next = Files[FilesBegun++];
  SharedFile File = Open.emplace_back(std::make_shared<OpenFile>());
  Held.unlock();
  FilePlan Plan = Flags.plan(Next.Path, Next.IsNamed, TheJudge);
  Held.lock();
  for (const FileOnTarget &Target : File->Plan.emplace(std::move(Plan)).Targets)
    for (const FunctionCase &Function : Target.Functions)
      File->Tasks.push_back({&Target, &Function});
  FilesDone += File->Tasks.empty();
  tellWhatIsReady();
  FileWasRead.notify_all();
  return File;
}

void CheckQueue::finish(OpenFile &File, Judge &TheJudge, Guard &Held) {
  const FileOnTarget *Target = nullptr;
  std::optional<WholeFile> Source;
  while (File.hasWork() && !childrenAbandoned()) {
    Task &Next = File.Tasks[File.Begun++];
    Held.unlock();
    if (std::exchange(Target, Next.File) != Next.File)
      Source.emplace(Target->Whole, Target->AsGiven, TheJudge.Compile);
    Next.Failure = toString(
        Flags.checkFunction(*File.Plan, *Target, *Next.Function, *Source,
                            TheJudge, [&](CheckedCase Checked) {
                              Next.Results.push_back(std::move(Checked));
                            }));
    for (CheckedCase &Checked : Next.Results)
      Next.Failure += toString(Listener.amend(Checked, TheJudge));
    Held.lock();
    Next.IsDone = true;
    FilesDone += ++File.Done == File.Tasks.size();
    tellWhatIsReady();
  }
}

CheckQueue::SharedFile CheckQueue::findWork(Judge &TheJudge, Guard &Held) {
  // The files behind a long one wait in memory for their turn to be told.
  constexpr size_t OpenFilesPerThread = 4;
  while (!childrenAbandoned()) {
    auto Earliest = find_if(Open, std::mem_fn(&OpenFile::hasWork));
    if (FilesBegun < Files.size() &&
        (Earliest == Open.end() || Open.size() < OpenFilesPerThread * Threads))
      return openNext(TheJudge, Held);
    if (Earliest != Open.end())
      return *Earliest;
    if (all_of(Open,
               [](const SharedFile &Each) { return Each->Plan.has_value(); }))
      break;
    FileWasRead.wait(Held);
  }
  return nullptr;
}

void CheckQueue::work(Judge &TheJudge) {
  Guard Held(Lock);
  while (SharedFile File = findWork(TheJudge, Held))
    finish(*File, TheJudge, Held);
}

} // namespace iselfuzz
