// Prints the frames a second at which three.js retargets every clip of a file.
// usage: node time-three.mjs SOURCE.glb TARGET.glb DIRECTORY [SOURCE_BONE TARGET_BONE]...   The hips come first.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const [sourceFile, targetFile, directory, ...bones] = process.argv.slice(2);
const fromThree = (path) => import(pathToFileURL(resolve(directory, 'node_modules/three', path)));
const three = await fromThree('build/three.module.js');
const { GLTFLoader } = await fromThree('examples/jsm/loaders/GLTFLoader.js');
const { retargetClip } = await fromThree('examples/jsm/utils/SkeletonUtils.js');

async function open(file) {
    // Textures would need a browser.
    const plainMaterials = () => ({ name: 'plain', loadMaterial: async () => new three.MeshBasicMaterial() });
    const gltf = await new GLTFLoader().register(plainMaterials).parseAsync(new Uint8Array(readFileSync(file)).buffer, '');
    gltf.scene.updateMatrixWorld(true);
    return { mesh: gltf.scene.getObjectByProperty('isSkinnedMesh', true), clips: gltf.animations };
}

const source = await open(sourceFile);
const target = await open(targetFile);
const nodeNames = bones.map((name) => three.PropertyBinding.sanitizeNodeName(name));
const names = {};
for (let index = 0; index < nodeNames.length; index += 2) {
    names[nodeNames[index + 1]] = nodeNames[index];
}

function framesPerSecond() {
    const start = performance.now();
    let frames = 0;
    for (const clip of source.clips) {
        const result = retargetClip(target.mesh, source.mesh.skeleton, clip, { names, hip: nodeNames[0], fps: 30 });
        frames += result.tracks[0]?.times.length ?? 0;
    }
    return (1000 * frames) / (performance.now() - start);
}

// The best of three, since the first also pays for compiling.
console.log(Math.max(framesPerSecond(), framesPerSecond(), framesPerSecond()));
