- id: restart-task
  name: dsh-restart-task
  config:
    maxRequestRetries: 2
    giveUpPatterns:
      - account frozen
    onAborted: false
    delayMs: 60000
    continueText: Go on. {reason}
    notifyUrl: "http://:"
    retryFailedRequests: false
