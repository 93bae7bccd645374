// The plug-in's start in a page. The token and the key stay with the worker.

async function askWorker(action, details) {
  const { answer, error } = await chrome.runtime.sendMessage({ action, details });
  if (error) throw new Error(error);
  return answer;
}

watchForms({
  secrets: () => askWorker("secrets"),
  suggest: (question) => askWorker("suggest", question),
  report: (submission) => askWorker("report", submission),
});
