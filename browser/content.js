// The plug-in's start in a page. The token and the key stay with the worker.

/** @param {Message} message */
async function askWorker(message) {
  const { answer, error } = await chrome.runtime.sendMessage(message);
  if (error) throw new Error(error);
  return answer;
}

watchForms({
  secrets: () => askWorker({ action: "secrets" }),
  suggest: (details) => askWorker({ action: "suggest", details }),
  report: (details) => askWorker({ action: "report", details }),
});
