perfect: {score: 96, pending: 4}
