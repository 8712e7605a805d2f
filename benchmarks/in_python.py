"""Time one warm call on a data frame: python in_python.py FILE FUNCTION KEYWORDS_AS_JSON"""

import json
import sys
import time

import workbench

if __name__ == "__main__":
    path, function, keywords = sys.argv[1], getattr(workbench, sys.argv[2]), json.loads(sys.argv[3])
    frame = workbench.read(path).to_frame()
    function(frame.iloc[:100, -10:], **keywords)  # so that everything is imported
    start = time.perf_counter()
    function(frame, **keywords)
    print(time.perf_counter() - start)
