# Keeps a buffer of two unallocated servers.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: fivefold
spec:
  fleetName: fivefold
  policy:
    type: Buffer
    buffer:
      bufferSize: 2
      maxReplicas: 20
